package picture

import (
	"image"
	"iter"
	"math"
)

const (
	// MaxTileHeight is well under the 16,384 pixels past which a GPU repeats or drops content.
	MaxTileHeight = 8000
	// maxThinness is the most that a tile's height may be of its width. A thinner one stalls a tab in the background.
	maxThinness = 200
)

// Metrics is the result of Page.getLayoutMetrics.
type Metrics struct {
	Content struct {
		Width  float64 `json:"width"`
		Height float64 `json:"height"`
	} `json:"cssContentSize"`
	Layout struct {
		X      int `json:"pageX"`
		Y      int `json:"pageY"`
		Width  int `json:"clientWidth"`
		Height int `json:"clientHeight"`
	} `json:"cssLayoutViewport"`
	// Visual's own pageX is left out: in a right-to-left page it counts from the right.
	Visual struct {
		X      float64 `json:"offsetX"`
		Y      float64 `json:"offsetY"`
		Width  float64 `json:"clientWidth"`
		Height float64 `json:"clientHeight"`
		Scale  float64 `json:"scale"`
		Zoom   float64 `json:"zoom"`
	} `json:"cssVisualViewport"`
}

// View is how a tab shows its page. Its rectangles are in CSS pixels from the
// document's top left corner, also in a page that scrolls from the right.
type View struct {
	Content image.Rectangle // the whole document
	Layout  image.Rectangle // the viewport that the boxes of elements count from
	Visual  image.Rectangle // the part of Layout that is on the screen
	Zoom    float64         // the browser's zoom
	Pinch   float64         // the scale of a pinch, or of a wide page that a phone has shrunk
	Density float64         // devicePixelRatio, which includes Zoom but not Pinch
}

// View returns the view of a page with this devicePixelRatio.
func (m Metrics) View(density float64) View {
	at := image.Pt(m.Layout.X, m.Layout.Y)
	layout := image.Rect(0, 0, m.Layout.Width, m.Layout.Height).Add(at)
	visual := image.Rect(0, 0, round(m.Visual.Width), round(m.Visual.Height)).Add(at).Add(image.Pt(round(m.Visual.X), round(m.Visual.Y)))
	return View{
		Content: image.Rect(0, 0, round(m.Content.Width), round(m.Content.Height)),
		Layout:  layout, Visual: visual.Intersect(layout),
		Zoom: m.Visual.Zoom, Pinch: m.Visual.Scale, Density: density,
	}
}

// ScreenScale returns the screen's pixels for each CSS pixel.
func (v View) ScreenScale() float64 { return v.Density * v.Pinch }

// Area is a part of a document, and the picture's pixels for each of its CSS pixels.
type Area struct {
	image.Rectangle
	Scale float64
}

// Fit lowers the scale until neither side has more pixels than side. 0 is no limit.
func (a Area) Fit(side int) Area {
	if side > 0 {
		a.Scale = min(a.Scale, float64(side)/float64(max(a.Dx(), a.Dy(), 1)))
	}
	return a
}

// Pixels returns the size of the area's picture.
func (a Area) Pixels() image.Point {
	return image.Pt(max(1, round(float64(a.Dx())*a.Scale)), max(1, round(float64(a.Dy())*a.Scale)))
}

func (a Area) tallest() int { return min(MaxTileHeight, a.Pixels().X*maxThinness) }

// IsTall reports whether the area is too tall to be taken at once.
func (a Area) IsTall() bool { return a.Pixels().Y > a.tallest() }

// Tiles yields the area in parts that can each be taken at once, from the top.
// They overlap by a row, so that rounding leaves no gap between them.
func (a Area) Tiles() iter.Seq[Area] {
	return func(yield func(Area) bool) {
		height := max(2, int(float64(a.tallest())/a.Scale))
		for tile := a; ; tile.Min.Y = tile.Max.Y - 1 {
			tile.Max.Y = min(tile.Min.Y+height, a.Max.Y)
			if !yield(tile) || tile.Max.Y == a.Max.Y {
				return
			}
		}
	}
}

// Clip is the clip of Page.captureScreenshot. It counts device-independent pixels, which the browser's zoom does not enlarge.
type Clip struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
	Scale  float64 `json:"scale"`
}

// Clip returns the clip that takes an area.
func (v View) Clip(a Area) Clip {
	zoomed := func(css int) float64 { return float64(css) * v.Zoom }
	return Clip{zoomed(a.Min.X), zoomed(a.Min.Y), zoomed(a.Dx()), zoomed(a.Dy()), a.Scale / v.Density}
}

func round(x float64) int { return int(math.Round(x)) }
