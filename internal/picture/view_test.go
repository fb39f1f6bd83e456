package picture

import (
	"encoding/json"
	"image"
	"slices"
	"testing"
)

func TestViewCountsFromTheDocumentsLeft(t *testing.T) {
	for name, c := range map[string]struct {
		metrics string
		want    View
	}{
		"right to left, zoomed": {
			`{"cssContentSize":{"width":3000,"height":2000},"cssLayoutViewport":{"pageX":2057,"pageY":20,"clientWidth":843,"clientHeight":468},
			"cssVisualViewport":{"pageX":-100,"pageY":20,"clientWidth":843.6,"clientHeight":468,"scale":1,"zoom":1.5}}`,
			View{image.Rect(0, 0, 3000, 2000), image.Rect(2057, 20, 2900, 488), image.Rect(2057, 20, 2900, 488), 1.5, 1, 3},
		},
		"pinched": {
			`{"cssContentSize":{"width":800,"height":900},"cssLayoutViewport":{"pageY":100,"clientWidth":800,"clientHeight":600},
			"cssVisualViewport":{"offsetX":50,"offsetY":30,"clientWidth":400,"clientHeight":300,"scale":2,"zoom":1}}`,
			View{image.Rect(0, 0, 800, 900), image.Rect(0, 100, 800, 700), image.Rect(50, 130, 450, 430), 1, 2, 3},
		},
	} {
		var m Metrics
		if err := json.Unmarshal([]byte(c.metrics), &m); err != nil || m.View(3) != c.want {
			t.Errorf("%s: %+v, want %+v: %v", name, m.View(3), c.want, err)
		}
	}
}

func TestClip(t *testing.T) {
	for _, c := range []struct {
		zoom, density float64
		fit           int
		want          Clip
		pixels        image.Point
	}{
		{1, 1, 0, Clip{40, 20, 200, 100, 1}, image.Pt(200, 100)},
		{1, 2, 0, Clip{40, 20, 200, 100, 1}, image.Pt(400, 200)},
		{1.5, 1.5, 0, Clip{60, 30, 300, 150, 1}, image.Pt(300, 150)},
		{0.5, 1, 900, Clip{20, 10, 100, 50, 1}, image.Pt(200, 100)},
		{1.5, 3, 150, Clip{60, 30, 300, 150, 0.25}, image.Pt(150, 75)},
	} {
		area := Area{image.Rect(40, 20, 240, 120), c.density}.Fit(c.fit)
		if got := (View{Zoom: c.zoom, Density: c.density}).Clip(area); got != c.want || area.Pixels() != c.pixels {
			t.Errorf("%+v: got %+v of %v pixels", c, got, area.Pixels())
		}
	}
}

func TestTiles(t *testing.T) {
	for _, c := range []struct {
		area Area
		want [][2]int
	}{
		{Area{image.Rect(0, 10, 100, 8010), 1}, [][2]int{{10, 8010}}},
		{Area{image.Rect(0, 0, 100, 9000), 2}, [][2]int{{0, 4000}, {3999, 7999}, {7998, 9000}}},
		{Area{image.Rect(0, 0, 2, 500), 1}, [][2]int{{0, 400}, {399, 500}}},
	} {
		var got [][2]int
		for tile := range c.area.Tiles() {
			got = append(got, [2]int{tile.Min.Y, tile.Max.Y})
		}
		if !slices.Equal(got, c.want) || c.area.IsTall() != (len(c.want) > 1) {
			t.Errorf("%v at %v: %v, want %v", c.area.Rectangle, c.area.Scale, got, c.want)
		}
	}
}
