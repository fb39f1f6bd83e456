//go:build !windows

package nativemsg

// Outside Windows a browser finds a manifest by its folder alone.

func (Location) link(string) error                    { return nil }
func (Location) unlink(string) error                  { return nil }
func (l Location) linked(name string) (string, error) { return l.File(name), nil }
