package screenshot

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"math"
	"slices"

	"github.com/espai/espai/internal/picture"
	"github.com/espai/espai/internal/policy"
)

// capture takes one picture, with the frames on blocked sites painted over.
func (s *shot) capture(ctx context.Context, part *picture.Area, asJPEG bool) ([]byte, error) {
	if !s.Tab.Host.Sites.AreSet() {
		return s.captureAll(ctx, part, asJPEG)
	}
	for range 4 {
		before, err := s.BlockedBoxes(ctx)
		if err != nil {
			return nil, err
		}
		data, err := s.captureAll(ctx, part, asJPEG && len(before) == 0)
		if err != nil {
			return nil, err
		}
		switch after, err := s.BlockedBoxes(ctx); {
		case err != nil:
			return nil, err
		case !slices.Equal(before, after):
		case len(after) == 0:
			return data, nil
		default:
			return s.cover(ctx, data, after, part, asJPEG)
		}
	}
	return nil, policy.Blocked("a frame that keeps moving, and so cannot be left out of a picture")
}

// cover paints over boxes of the viewport in a PNG of part of the page, or with nil of the viewport.
func (s *shot) cover(ctx context.Context, data []byte, boxes []image.Rectangle, part *picture.Area, asJPEG bool) ([]byte, error) {
	before := s.view
	if err := s.measure(ctx); err != nil {
		return nil, err
	}
	area := picture.Area{Rectangle: s.view.Layout, Scale: s.view.Density}
	if part != nil {
		area = *part
	}
	// To draw past the viewport the browser resizes it, which may move a frame.
	if s.view.Pinch != 1 || !area.In(s.view.Layout) || part != nil && s.view.Layout != before.Layout {
		return nil, policy.Blocked("a frame that can be left out only of a picture within the viewport, with no pinch zoom")
	}
	scale, origin := area.Scale, area.Min.Sub(s.view.Layout.Min)
	taken, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	painted := image.NewRGBA(taken.Bounds())
	draw.Draw(painted, painted.Rect, taken, image.Point{}, draw.Src)
	pixel := func(css int) int { return int(math.Round(float64(css) * scale)) }
	for _, box := range boxes {
		box = box.Sub(origin)
		grey := image.Rect(pixel(box.Min.X), pixel(box.Min.Y), pixel(box.Max.X), pixel(box.Max.Y)).Inset(-1)
		draw.Draw(painted, grey, image.NewUniform(color.Gray{Y: 128}), image.Point{}, draw.Src)
	}
	s.Tab.Notice("painted a frame on a blocked site grey")
	var out bytes.Buffer
	if asJPEG {
		err = jpeg.Encode(&out, painted, &jpeg.Options{Quality: jpegQuality})
	} else {
		err = png.Encode(&out, painted)
	}
	return out.Bytes(), err
}
