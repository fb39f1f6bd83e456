package browser

import (
	"bytes"
	"cmp"
	"context"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"math"
	"slices"

	"github.com/espai/espai/snapshot"
)

// capture takes one picture, with the frames on blocked sites painted over.
func (s *shot) capture(ctx context.Context, part *clip, asJPEG bool) ([]byte, error) {
	if !s.tab.browser.sites.areSet() {
		return s.captureAll(ctx, part, asJPEG)
	}
	for range maxAttempts {
		before, err := s.tab.blockedBoxes(ctx)
		if err != nil {
			return nil, err
		}
		data, err := s.captureAll(ctx, part, asJPEG && len(before) == 0)
		if err != nil {
			return nil, err
		}
		switch after, err := s.tab.blockedBoxes(ctx); {
		case err != nil:
			return nil, err
		case !slices.Equal(before, after):
		case len(after) == 0:
			return data, nil
		default:
			return s.cover(ctx, data, after, part, asJPEG)
		}
	}
	return nil, errBlocked("a frame that keeps moving, and so cannot be left out of a picture")
}

func (t *Tab) blockedBoxes(ctx context.Context) (boxes []image.Rectangle, err error) {
	frames, err := t.blockedFrames(ctx)
	for _, f := range frames {
		box, _, err := f.box(ctx)
		if err != nil {
			return nil, err
		} else if !box.Empty() {
			boxes = append(boxes, box)
		}
	}
	return boxes, err
}

// cover paints over boxes of the viewport in a PNG of part of the page, or with nil of the viewport.
func (s *shot) cover(ctx context.Context, data []byte, boxes []image.Rectangle, part *clip, asJPEG bool) ([]byte, error) {
	var metrics struct {
		View struct {
			Scale float64 `json:"scale"`
			Zoom  float64 `json:"zoom"`
		} `json:"cssVisualViewport"`
	}
	view, err := s.viewport(ctx)
	if err = cmp.Or(err, s.tab.root.Call(ctx, "Page.getLayoutMetrics", nil, &metrics)); err != nil {
		return nil, err
	}
	scale, origin := view.Scale, image.Point{}
	certain := metrics.View.Scale == 1
	if part != nil {
		scale, origin = scale*part.Scale, image.Pt(part.X-view.Position[0], part.Y-view.Position[1])
		// To draw past the viewport the browser resizes it, which may move a frame.
		certain = certain && metrics.View.Zoom == 1 && image.Rect(0, 0, part.Width, part.Height).Add(origin).In(image.Rect(0, 0, view.Box.Width, view.Box.Height))
	}
	if !certain {
		return nil, errBlocked("a frame that can be left out only of a picture within the viewport, unzoomed")
	}
	taken, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	picture := image.NewRGBA(taken.Bounds())
	draw.Draw(picture, picture.Rect, taken, image.Point{}, draw.Src)
	pixel := func(css int) int { return int(math.Round(float64(css) * scale)) }
	for _, box := range boxes {
		box = box.Sub(origin)
		area := image.Rect(pixel(box.Min.X), pixel(box.Min.Y), pixel(box.Max.X), pixel(box.Max.Y)).Inset(-1)
		draw.Draw(picture, area, image.NewUniform(color.Gray{Y: 128}), image.Point{}, draw.Src)
	}
	s.tab.notice("painted a frame on a blocked site grey")
	var out bytes.Buffer
	if asJPEG {
		err = jpeg.Encode(&out, picture, &jpeg.Options{Quality: jpegQuality})
	} else {
		err = png.Encode(&out, picture)
	}
	return out.Bytes(), err
}

func (s *shot) viewport(ctx context.Context) (view snapshot.PaneState, _ error) {
	document, err := s.tab.page.Document(ctx)
	if err != nil {
		return view, err
	}
	pane, err := document.Pane(ctx, false)
	if err != nil {
		return view, err
	}
	return pane.Window().State(ctx)
}
