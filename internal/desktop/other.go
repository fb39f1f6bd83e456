//go:build !linux

package desktop

func dial(listener) manager { return nil }
