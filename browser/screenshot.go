package browser

import (
	"cmp"
	"context"
	"image"
	"math"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/picture"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/snapshot"
)

const (
	// MaxPixels is the size of the largest picture.
	MaxPixels = 128 << 20
	// tileHeight is well under the 16,384 pixels past which a GPU repeats or drops content.
	tileHeight = 8000
	// tileThinness is the most that a tile's height may be of its width: see castSide.
	tileThinness = 200
	jpegQuality  = 80
)

// ScreenshotOptions configure [Tab.Screenshot]. Nil means a PNG of the viewport.
type ScreenshotOptions struct {
	// Full takes the whole page or, if that is what scrolls, its main pane.
	Full   bool
	Within int  // a ref: only that element
	JPEG   bool // smaller than PNG, for photographs
	Fit    int  // scale down so that neither side has more pixels than this
	Refs   bool // draw each control's ref on it
}

// Validate reports options that contradict each other.
func (o *ScreenshotOptions) Validate() error {
	if o.Fit < 0 || o.Full && o.Within != 0 {
		return fault.BadRequest.Errorf("fit cannot be negative, and full does not go with within")
	}
	return nil
}

// Screenshot takes a picture, also of a tab in the background, and leaves the page as it was.
func (t *Tab) Screenshot(ctx context.Context, options *ScreenshotOptions) ([]byte, error) {
	s := shot{tab: t, ScreenshotOptions: *cmp.Or(options, &ScreenshotOptions{})}
	if err := s.Validate(); err != nil {
		return nil, err
	}
	return reading(ctx, t, needsPage, func(ctx context.Context) ([]byte, error) {
		if err := t.checkDrawn(ctx); err != nil {
			return nil, err
		}
		if !s.Full && s.Within == 0 && s.Fit == 0 && !s.Refs {
			return s.capture(ctx, nil, s.JPEG)
		}
		// These scroll or resize the view for a moment, which would spoil an action's aim.
		done, err := t.queue(ctx)
		if err != nil {
			return nil, err
		}
		defer done()
		return s.take(ctx)
	})
}

// checkDrawn refuses a picture that would never come. Nothing but taking the user's focus would bring it.
func (t *Tab) checkDrawn(ctx context.Context) error {
	if !get(t, func() bool { return t.undrawn }) {
		return nil
	}
	drawn, err := t.page.IsDrawn(ctx)
	if err == nil && !drawn {
		return fault.NotActionable.Errorf("the browser had discarded tab %d, and draws nothing in it until it is shown: activate it, or open its URL in a new tab", t.id)
	}
	t.update(func() { t.undrawn = !drawn })
	return err
}

type shot struct {
	ScreenshotOptions
	tab  *Tab
	view snapshot.PaneState // the window's
}

// clip is a part of the page, in CSS pixels from its top left.
type clip struct {
	X      int     `json:"x"`
	Y      int     `json:"y"`
	Width  int     `json:"width"`
	Height int     `json:"height"`
	Scale  float64 `json:"scale"`
}

func (s *shot) captureAll(ctx context.Context, part *clip, jpeg bool) ([]byte, error) {
	giveBack, err := take(ctx, s.tab.cameraTurn)
	if err != nil {
		return nil, err
	}
	defer giveBack()
	params := protocol.Params{"format": "png", "optimizeForSpeed": true}
	if jpeg {
		params["format"], params["quality"] = "jpeg", jpegQuality
	}
	if part != nil {
		x, y := part.X-s.view.Position[0], part.Y-s.view.Position[1]
		// The view takes the part's shape for a moment, which may be a thin one.
		s.tab.recast(tileHeight)
		defer s.tab.recast(castSide)
		params["clip"] = part
		params["captureBeyondViewport"] = x < 0 || y < 0 || x+part.Width > s.view.Box.Width || y+part.Height > s.view.Box.Height
	}
	var reply struct {
		Data []byte `json:"data"`
	}
	err = s.tab.root.Call(ctx, "Page.captureScreenshot", params, &reply)
	return reply.Data, err
}

func (s *shot) take(ctx context.Context) ([]byte, error) {
	document, err := s.tab.page.Document(ctx)
	if err != nil {
		return nil, err
	}
	pane, err := document.Pane(ctx, false)
	if err != nil {
		return nil, err
	}
	window := pane.Window()
	if s.view, err = window.State(ctx); err != nil {
		return nil, err
	}
	at, box := s.view.Position, s.view.Box
	switch {
	case s.Full && !pane.IsWindow():
		return s.unroll(ctx, pane)
	case s.Full:
		unveil, err := window.VeilParked(ctx)
		defer undo(ctx, unveil)
		if err != nil {
			return nil, err
		}
		return s.region(ctx, clip{Width: box.Width + s.view.Max[0], Height: box.Height + s.view.Max[1]})
	case s.Within == 0:
		return s.region(ctx, clip{X: at[0], Y: at[1], Width: box.Width, Height: box.Height})
	}
	e, err := s.tab.page.Resolve(ctx, snapshot.Ref(s.Within))
	if err != nil {
		return nil, err
	}
	_, moved, err := e.Reveal(ctx)
	if moved {
		defer restore(ctx, window, at)
	}
	if err == nil {
		s.view, err = window.State(ctx)
	}
	if err == nil {
		box, err = e.Box(ctx)
	}
	if err != nil {
		return nil, err
	}
	at = s.view.Position
	return s.region(ctx, clip{X: at[0] + box.X, Y: at[1] + box.Y, Width: max(box.Width, 1), Height: max(box.Height, 1)})
}

func restore(ctx context.Context, pane *snapshot.Pane, at [2]int) {
	undo(ctx, func(ctx context.Context) error {
		_, err := pane.ScrollTo(ctx, float64(at[0]), float64(at[1]))
		return err
	})
}

// undo takes back a change to the page, also once the caller has left.
func undo(ctx context.Context, takeBack func(context.Context) error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), settleLimit)
	defer cancel()
	_ = takeBack(ctx) // a page that has gone needs no restoring
}

// canvas returns the factor that Fit asks for, and the size of the picture of an area.
func (s *shot) canvas(width, height int) (factor float64, size image.Point, err error) {
	w, h := float64(width)*s.view.Scale, float64(height)*s.view.Scale
	if factor = 1; s.Fit > 0 {
		factor = min(1, float64(s.Fit)/max(w, h))
	}
	size = image.Pt(max(1, int(math.Round(w*factor))), max(1, int(math.Round(h*factor))))
	if size.X*size.Y > MaxPixels || s.JPEG && max(size.X, size.Y) > 65000 {
		err = fault.TooLarge.Errorf("the picture would be %d by %d pixels; use fit, or within", size.X, size.Y)
	}
	return factor, size, err
}

// region takes a part of the page, in tiles if it is tall.
func (s *shot) region(ctx context.Context, part clip) ([]byte, error) {
	factor, size, err := s.canvas(part.Width, part.Height)
	if err != nil {
		return nil, err
	}
	tallest := min(tileHeight, size.X*tileThinness)
	if part.Scale = factor; size.Y <= tallest && !s.Refs {
		return s.capture(ctx, &part, s.JPEG)
	}
	canvas := picture.New(size, factor*s.view.Scale)
	step := int(float64(tallest) / (factor * s.view.Scale))
	for y := 0; y < part.Height; y += step {
		tile := part
		tile.Y, tile.Height = part.Y+y, min(step, part.Height-y)
		data, err := s.capture(ctx, &tile, false)
		if err == nil {
			err = canvas.Place(data, factor*s.view.Scale, image.Rect(0, 0, tile.Width, tile.Height), image.Pt(0, y))
		}
		if err != nil {
			return nil, err
		}
	}
	origin := image.Pt(s.view.Position[0]-part.X, s.view.Position[1]-part.Y)
	if err := s.label(ctx, canvas, origin, nil); err != nil {
		return nil, err
	}
	return canvas.Encode(s.JPEG, jpegQuality)
}

// unroll scrolls a pane from its top to its end, and joins the views.
func (s *shot) unroll(ctx context.Context, pane *snapshot.Pane) ([]byte, error) {
	state, err := pane.State(ctx)
	if err != nil {
		return nil, err
	}
	view := image.Rect(0, 0, s.view.Box.Width, s.view.Box.Height)
	inside := rectOf(state.Box).Intersect(view)
	travel := state.Max[1]
	factor, size, err := s.canvas(view.Dx(), view.Dy()+travel)
	if err != nil {
		return nil, err
	}
	defer restore(ctx, pane, state.Position)
	canvas := picture.New(size, factor*s.view.Scale)
	labelled := map[int]bool{}
	// Each view lends only what it has newly shown, so a header that sticks to the pane's top is there once.
	for y, last := 0, -1; last < travel; y += max(1, inside.Dy()*3/4) {
		now, err := pane.ScrollTo(ctx, float64(state.Position[0]), float64(min(y, travel)))
		if err != nil {
			return nil, err
		}
		at := now.Position[1]
		strip := image.Rect(inside.Min.X, inside.Max.Y-(at-last), inside.Max.X, inside.Max.Y)
		if last < 0 {
			strip = image.Rect(0, 0, view.Dx(), inside.Max.Y)
		}
		data, err := s.capture(ctx, nil, false)
		if err == nil {
			err = canvas.Place(data, s.view.Scale, strip, strip.Min.Add(image.Pt(0, at)))
		}
		if below := image.Rect(0, inside.Max.Y, view.Dx(), view.Dy()); err == nil && y >= travel {
			err = canvas.Place(data, s.view.Scale, below, below.Min.Add(image.Pt(0, at)))
		}
		if err = cmp.Or(err, s.label(ctx, canvas, image.Pt(0, at), labelled)); err != nil {
			return nil, err
		}
		if last = at; y >= travel {
			break
		}
	}
	return canvas.Encode(s.JPEG, jpegQuality)
}

func rectOf(b snapshot.Box) image.Rectangle { return image.Rect(b.X, b.Y, b.X+b.Width, b.Y+b.Height) }

// label draws refs, if they were asked for. origin is the viewport's place on the canvas. done may be nil.
func (s *shot) label(ctx context.Context, canvas *picture.Canvas, origin image.Point, done map[int]bool) error {
	if !s.Refs {
		return nil
	}
	controls, err := s.tab.page.Controls(ctx, done == nil && (s.Full || s.Within != 0))
	for _, c := range controls {
		if !done[c.Ref] {
			canvas.Label(rectOf(c.Box).Add(origin), c.Ref)
		}
		if done != nil {
			done[c.Ref] = true
		}
	}
	return err
}
