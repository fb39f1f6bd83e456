package guard

import (
	"os/exec"
	"path/filepath"
	"testing"
)

func realLsof(t *testing.T) lsof {
	t.Helper()
	path, err := exec.LookPath("lsof")
	if err != nil {
		t.Skip("lsof is not installed, and only macOS needs it")
	}
	return lsof(path)
}

func TestLsofFindsOnlyAnOpenConnection(t *testing.T) {
	look := realLsof(t)
	conn, client, server := connect(t)
	if same, err := look.sameUser(client, server); !same || err != nil {
		t.Fatalf("open: got %v, %v", same, err)
	}
	conn.Close()
	if same, err := look.sameUser(client, server); same || err != nil {
		t.Errorf("closed: got %v, %v", same, err)
	}
}

func TestLsofKeepsOutASecondOSUser(t *testing.T) {
	checkSecondUser(t, &Options{SameUser: realLsof(t).sameUser})
}

func TestWithoutLsofEveryCallerNeedsTheToken(t *testing.T) {
	missing := lsof(filepath.Join(t.TempDir(), "lsof"))
	if !New(t.Context(), &Options{SameUser: missing.sameUser}).TokenRequired() {
		t.Error("the guard trusts a look-up that cannot run")
	}
}
