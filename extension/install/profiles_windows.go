package install

import "path/filepath"

// inUse reports whether a browser runs on the folder. Windows deletes its lock when it ends.
func inUse(userDataDir string) bool { return exists(filepath.Join(userDataDir, "lockfile")) }
