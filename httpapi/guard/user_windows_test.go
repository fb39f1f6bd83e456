package guard

import (
	"math"
	"os"
	"testing"

	"golang.org/x/sys/windows"

	"github.com/espai/espai/internal/testkit/must"
)

func TestTheUserOfASocketsProcess(t *testing.T) {
	self, err := windows.GetCurrentProcessToken().GetTokenUser()
	must.Do(t, err)
	for at, known := range map[int64]bool{0: false, 1: false, math.MaxInt64 / 2: true} {
		user, err := userOf(binding{uint32(os.Getpid()), at})
		if (err == nil && user.User.Sid.Equals(self.User.Sid)) != known {
			t.Errorf("a socket made at %d: %v, %v", at, user, err)
		}
	}
}
