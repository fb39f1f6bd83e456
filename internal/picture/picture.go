// Package picture works out what part of a page a screenshot takes, joins screenshots and draws refs on them.
package picture

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"strconv"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"
)

// Canvas is a picture that is being put together. Places on it are in CSS pixels.
type Canvas struct {
	image  *image.RGBA
	scale  float64
	labels []label
}

type label struct {
	box image.Rectangle
	ref int
}

// New returns a white canvas of size pixels, with scale of them to a CSS pixel.
func New(size image.Point, scale float64) *Canvas {
	c := &Canvas{image: image.NewRGBA(image.Rectangle{Max: size}), scale: scale}
	draw.Draw(c.image, c.image.Rect, image.White, image.Point{}, draw.Src)
	return c
}

func scaled(r image.Rectangle, scale float64) image.Rectangle {
	by := func(n int) int { return round(float64(n) * scale) }
	return image.Rect(by(r.Min.X), by(r.Min.Y), by(r.Max.X), by(r.Max.Y))
}

// Place copies a part of a PNG, which has the canvas's scale, to a place on the canvas.
func (c *Canvas) Place(data []byte, part image.Rectangle, at image.Point) error {
	source, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return fmt.Errorf("reading the browser's screenshot: %w", err)
	}
	draw.Draw(c.image, scaled(part.Sub(part.Min).Add(at), c.scale), source, scaled(part, c.scale).Min, draw.Src)
	return nil
}

// Label outlines a box and numbers it, over whatever is placed before or after.
func (c *Canvas) Label(box image.Rectangle, ref int) {
	c.labels = append(c.labels, label{scaled(box, c.scale), ref})
}

func (c *Canvas) drawLabel(l label) {
	ink := image.NewUniform(color.RGBA{R: 0xd0, B: 0x50, A: 0xff})
	fill := func(r image.Rectangle) { draw.Draw(c.image, r, ink, image.Point{}, draw.Src) }
	b := l.box
	if !b.Overlaps(c.image.Rect) {
		return
	}
	fill(image.Rect(b.Min.X, b.Min.Y, b.Max.X, b.Min.Y+1))
	fill(image.Rect(b.Min.X, b.Max.Y-1, b.Max.X, b.Max.Y))
	fill(image.Rect(b.Min.X, b.Min.Y, b.Min.X+1, b.Max.Y))
	fill(image.Rect(b.Max.X-1, b.Min.Y, b.Max.X, b.Max.Y))

	face, text := basicfont.Face7x13, strconv.Itoa(l.ref)
	// Above the box, where it hides least of the control's own words.
	corner := image.Pt(max(b.Min.X, 0), max(b.Min.Y-face.Ascent, 0))
	fill(image.Rectangle{corner, corner.Add(image.Pt(face.Advance*len(text)+2, face.Ascent+1))})
	(&font.Drawer{Dst: c.image, Src: image.White, Face: face, Dot: fixed.P(corner.X+1, corner.Y+face.Ascent-1)}).DrawString(text)
}

// Encode returns the picture as a PNG, or as a JPEG of this quality.
func (c *Canvas) Encode(asJPEG bool, quality int) ([]byte, error) {
	for _, l := range c.labels {
		c.drawLabel(l)
	}
	var out bytes.Buffer
	var err error
	if asJPEG {
		err = jpeg.Encode(&out, c.image, &jpeg.Options{Quality: quality})
	} else {
		err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, c.image)
	}
	return out.Bytes(), err
}
