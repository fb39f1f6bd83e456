package browser

import (
	"cmp"
	"context"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/screenshot"
)

// MaxPixels is the size of the largest picture.
const MaxPixels = screenshot.MaxPixels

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

// Picture is a screenshot.
type Picture struct {
	Data []byte // a PNG or a JPEG
	// Scale is the picture's pixels for each CSS pixel, which is what points and boxes count.
	Scale float64
}

// Screenshot takes a picture, also of a tab in the background, and leaves the page as it was.
// [Tab.Picture] gives its scale too.
func (t *Tab) Screenshot(ctx context.Context, options *ScreenshotOptions) ([]byte, error) {
	p, err := t.Picture(ctx, options)
	return p.Data, err
}

// Picture is [Tab.Screenshot] with the picture's scale.
func (t *Tab) Picture(ctx context.Context, options *ScreenshotOptions) (Picture, error) {
	opts := cmp.Or(options, &ScreenshotOptions{})
	if err := opts.Validate(); err != nil {
		return Picture{}, err
	}
	picture, err := Covered(ctx, t, func(ctx context.Context) (screenshot.Picture, error) {
		return t.camera.Take(ctx, screenshot.Options(*opts))
	})
	return Picture(picture), err
}
