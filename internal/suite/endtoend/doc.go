// Package endtoend tests the built programs as their users run them. It has only tests.
package endtoend
