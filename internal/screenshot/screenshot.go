// Package screenshot takes pictures of a tab, also in the background, and leaves its page as it was.
package screenshot

import (
	"context"
	"image"
	"time"

	"github.com/chromedp/cdproto/page"

	"github.com/espai/espai/internal/async"
	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/picture"
	"github.com/espai/espai/internal/protocol"
	"github.com/espai/espai/internal/script"
	"github.com/espai/espai/internal/session"
)

const (
	// MaxPixels is the size of the largest picture.
	MaxPixels   = 128 << 20
	jpegQuality = 80
)

// Options say what to take. Package browser describes them.
type Options struct {
	Full   bool
	Within int
	JPEG   bool
	Fit    int
	Refs   bool
}

// Picture is a PNG or a JPEG, and its pixels for each CSS pixel.
type Picture struct {
	Data  []byte
	Scale float64
}

// Camera takes one tab's pictures, one at a time, since each may reshape the view.
type Camera struct {
	Tab *session.Tab
	// Queue waits for the tab's actions, and holds later ones back until done is called.
	Queue func(context.Context) (done func(), err error)
	// BlockedBoxes returns the parts of the viewport that must be painted over.
	BlockedBoxes func(context.Context) ([]image.Rectangle, error)

	busy async.Mutex
}

// Take takes a picture.
func (c *Camera) Take(ctx context.Context, options Options) (Picture, error) {
	return session.Read(ctx, c.Tab, session.NeedsPage, (&shot{Camera: c, Options: options}).take)
}

// shot is one call of [Camera.Take].
type shot struct {
	*Camera
	Options
	window *script.Pane
	scroll [2]int // the window's position
	view   picture.View
}

func (s *shot) take(ctx context.Context) (_ Picture, err error) {
	defer s.Tab.KeepAwake()()
	if err := s.Tab.CheckDrawn(ctx); err != nil {
		return Picture{}, err
	}
	plain := !s.Full && s.Within == 0 && s.Fit == 0 && !s.Refs
	if !plain {
		// These scroll or resize the view for a moment, which would spoil an action's aim.
		done, err := s.Queue(ctx)
		if err != nil {
			return Picture{}, err
		}
		defer done()
	}
	unlock, err := s.busy.Lock(ctx)
	if err != nil {
		return Picture{}, err
	}
	defer unlock()
	if s.window, err = s.Tab.Page.Window(ctx); err != nil {
		return Picture{}, err
	}
	if err := s.measure(ctx); err != nil {
		return Picture{}, err
	}
	switch {
	case plain:
		data, err := s.capture(ctx, nil, s.JPEG)
		return Picture{data, s.view.ScreenScale()}, err
	case s.Full:
		return s.whole(ctx)
	case s.Within != 0:
		return s.element(ctx)
	}
	return s.region(ctx, picture.Area{Rectangle: s.view.Visual, Scale: s.view.ScreenScale()})
}

// measure reads how the tab shows its page now.
func (s *shot) measure(ctx context.Context) error {
	wait := s.Tab.Root.Start(ctx, page.CommandGetLayoutMetrics, nil)
	state, err := s.window.State(ctx)
	if err != nil {
		return err
	}
	var metrics picture.Metrics
	err = wait(&metrics)
	s.scroll, s.view = state.Position, metrics.View(state.Scale)
	return err
}

// captureAll takes an area, or with nil the screen, and paints over nothing.
func (s *shot) captureAll(ctx context.Context, area *picture.Area, jpeg bool) ([]byte, error) {
	params := page.CaptureScreenshotParams{Format: page.CaptureScreenshotFormatPng, OptimizeForSpeed: new(true)}
	if jpeg {
		params.Format, params.Quality = page.CaptureScreenshotFormatJpeg, new(int64(jpegQuality))
	}
	if area != nil {
		// The view takes the area's shape for a moment, which may be a thin one.
		defer s.Tab.WidenScreencast(picture.MaxTileHeight)()
		params.Clip, params.CaptureBeyondViewport = new(page.Viewport(s.view.Clip(*area))), new(!area.In(s.view.Layout))
	}
	reply, err := protocol.Call(ctx, s.Tab.Root, page.CaptureScreenshot, params)
	return reply.Data, err
}

// whole takes the whole document, or its main pane.
func (s *shot) whole(ctx context.Context) (Picture, error) {
	document, err := s.Tab.Page.Document(ctx)
	if err != nil {
		return Picture{}, err
	}
	pane, err := document.Pane(ctx, false)
	if err != nil {
		return Picture{}, err
	}
	deferAgain, err := s.window.ShowDeferred(ctx)
	defer undo(ctx, deferAgain)
	if err == nil {
		err = s.measure(ctx)
	}
	if err != nil {
		return Picture{}, err
	}
	if !pane.IsWindow() {
		return s.unroll(ctx, pane)
	}
	showAgain, err := s.window.HideOffscreenFixed(ctx)
	defer undo(ctx, showAgain)
	if err != nil {
		return Picture{}, err
	}
	return s.region(ctx, picture.Area{Rectangle: s.view.Content, Scale: s.view.Density})
}

func (s *shot) element(ctx context.Context) (Picture, error) {
	e, err := s.Tab.Page.Element(ctx, s.Within)
	if err != nil {
		return Picture{}, err
	}
	_, moved, err := e.Reveal(ctx)
	if moved {
		defer restore(ctx, s.window, s.scroll)
	}
	if err == nil {
		err = s.measure(ctx)
	}
	if err != nil {
		return Picture{}, err
	}
	box, err := e.Box(ctx)
	if err != nil {
		return Picture{}, err
	}
	box.Width, box.Height = max(box.Width, 1), max(box.Height, 1)
	return s.region(ctx, picture.Area{Rectangle: rectOf(box).Add(s.view.Layout.Min), Scale: s.view.Density})
}

func restore(ctx context.Context, pane *script.Pane, at [2]int) {
	undo(ctx, func(ctx context.Context) error {
		_, err := pane.ScrollTo(ctx, float64(at[0]), float64(at[1]))
		return err
	})
}

// undo takes back a change to the page, also once the caller has left.
func undo(ctx context.Context, takeBack func(context.Context) error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
	defer cancel()
	_ = takeBack(ctx) // a page that has gone needs no restoring
}

// fit scales an area down as Fit asks, and refuses one that is still too large.
func (s *shot) fit(area picture.Area) (picture.Area, error) {
	area = area.Fit(s.Fit)
	if size := area.Pixels(); size.X*size.Y > MaxPixels || s.JPEG && max(size.X, size.Y) > 65000 {
		return area, fault.TooLarge.Errorf("the picture would be %d by %d pixels; use fit, or within", size.X, size.Y)
	}
	return area, nil
}

// region takes an area, in tiles if it is tall.
func (s *shot) region(ctx context.Context, area picture.Area) (Picture, error) {
	area, err := s.fit(area)
	if err != nil {
		return Picture{}, err
	}
	if !area.In(s.view.Layout) {
		defer restore(ctx, s.window, s.scroll) // the browser enlarges the view, which may leave it scrolled to the top
		restoreScrollbars, err := s.window.KeepScrollbars(ctx)
		defer undo(ctx, restoreScrollbars)
		if err != nil {
			return Picture{}, err
		}
	}
	if !area.IsTall() && !s.Refs {
		data, err := s.capture(ctx, &area, s.JPEG)
		return Picture{data, area.Scale}, err
	}
	canvas := picture.New(area.Pixels(), area.Scale)
	if err := s.label(ctx, canvas, s.view.Layout.Min.Sub(area.Min), nil); err != nil {
		return Picture{}, err
	}
	for tile := range area.Tiles() {
		data, err := s.capture(ctx, &tile, false)
		if err == nil {
			err = canvas.Place(data, image.Rectangle{Max: tile.Size()}, tile.Min.Sub(area.Min))
		}
		if err != nil {
			return Picture{}, err
		}
	}
	data, err := canvas.Encode(s.JPEG, jpegQuality)
	return Picture{data, area.Scale}, err
}

// unroll scrolls a pane from its top to its end, and joins the views.
func (s *shot) unroll(ctx context.Context, pane *script.Pane) (Picture, error) {
	state, err := pane.State(ctx)
	if err != nil {
		return Picture{}, err
	}
	view := image.Rectangle{Max: s.view.Layout.Size()}
	inside := rectOf(state.Box).Intersect(view)
	travel := state.Max[1]
	whole, err := s.fit(picture.Area{Rectangle: image.Rect(0, 0, view.Dx(), view.Dy()+travel), Scale: s.view.Density})
	if err != nil {
		return Picture{}, err
	}
	defer restore(ctx, pane, state.Position)
	canvas := picture.New(whole.Pixels(), whole.Scale)
	labelled := map[int]bool{}
	// Each view lends only what it has newly shown, so a header that sticks to the pane's top is there once.
	for y, last := 0, -1; last < travel; y += max(1, inside.Dy()*3/4) {
		now, err := pane.ScrollTo(ctx, float64(state.Position[0]), float64(min(y, travel)))
		if err != nil {
			return Picture{}, err
		}
		at := now.Position[1]
		// A row of overlap, so that rounding leaves no gap.
		strip := image.Rect(inside.Min.X, inside.Max.Y-(at-last)-1, inside.Max.X, inside.Max.Y)
		if last < 0 {
			strip = image.Rect(0, 0, view.Dx(), inside.Max.Y)
		}
		data, err := s.capture(ctx, &picture.Area{Rectangle: s.view.Layout, Scale: whole.Scale}, false)
		if err == nil {
			err = canvas.Place(data, strip, strip.Min.Add(image.Pt(0, at)))
		}
		if below := image.Rect(0, inside.Max.Y, view.Dx(), view.Dy()); err == nil && y >= travel {
			err = canvas.Place(data, below, below.Min.Add(image.Pt(0, at)))
		}
		if err == nil {
			err = s.label(ctx, canvas, image.Pt(0, at), labelled)
		}
		if err != nil {
			return Picture{}, err
		}
		if last = at; y >= travel {
			break
		}
	}
	data, err := canvas.Encode(s.JPEG, jpegQuality)
	return Picture{data, whole.Scale}, err
}

func rectOf(b script.Box) image.Rectangle { return image.Rect(b.X, b.Y, b.X+b.Width, b.Y+b.Height) }

// label draws refs, if they were asked for. origin is the viewport's place on the canvas. done may be nil.
func (s *shot) label(ctx context.Context, canvas *picture.Canvas, origin image.Point, done map[int]bool) error {
	if !s.Refs {
		return nil
	}
	controls, err := s.Tab.Page.Controls(ctx, done == nil && (s.Full || s.Within != 0))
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
