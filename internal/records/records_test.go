package records

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var rows = []json.RawMessage{
	[]byte(`{"Unit price":"-1,250.5","2024":"=1+1","Tags":["a","b"]}`),
	[]byte(`{"Unit price":"","Unit price link":"https://a.test/","2024":null,"Tags":"@c"}`),
}

func TestExport(t *testing.T) {
	for name, want := range map[string]string{
		"a.jsonl": string(rows[0]) + "\n" + string(rows[1]) + "\n",
		"a.json":  "[\n" + string(rows[0]) + ",\n" + string(rows[1]) + "\n]\n",
		"a.CSV":   "Unit price,Unit price link,2024,Tags\n\"-1,250.5\",,'=1+1,\"a\nb\"\n,https://a.test/,,'@c\n",
	} {
		dir := t.TempDir()
		spool, err := NewSpool(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		for _, row := range rows {
			if err := spool.Add(row); err != nil {
				t.Fatal(err)
			}
		}
		var got strings.Builder
		if err := spool.Export(&got); err != nil || got.String() != want {
			t.Errorf("%s: got %q, %v; want %q", name, &got, err, want)
		}
		err = spool.Close()
		if left, _ := os.ReadDir(dir); err != nil || len(left) > 0 {
			t.Errorf("%s: closing left %v, %v", name, left, err)
		}
	}
}

func TestDecode(t *testing.T) {
	type item struct {
		UnitPrice float64
		Year      string `json:"2024"`
		Tags      []string
	}
	var got []item
	if err := Decode(rows, &got); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]item{{-1250.5, "=1+1", []string{"a", "b"}}, {Tags: []string{"@c"}}}, got); diff != "" {
		t.Error(diff)
	}
	if err := Decode(rows, new([]struct{ Tags int })); err == nil || !strings.Contains(err.Error(), `row 0: "Tags"`) {
		t.Errorf("text as a number: got %v", err)
	}
	if Decode(rows, got) == nil {
		t.Error("took a slice for a pointer to one")
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(rows[1]))
	f.Fuzz(func(t *testing.T, row []byte) {
		if cells, err := Parse(row); err != nil && cells != nil {
			t.Errorf("cells with the error %v", err)
		}
	})
}
