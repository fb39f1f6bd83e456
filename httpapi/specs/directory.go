package specs

import "github.com/espai/espai/httpapi/command"

// DirectoryOptions say where specs and API maps are kept.
type DirectoryOptions struct{}

func (*rows) directoryRows() command.Table { return nil }
