//go:build !linux

package desktop

func dial(func(window)) manager { return nil }
