//go:build !unix

package extension

import "io"

func pollable(in io.Reader) io.Reader { return in }
