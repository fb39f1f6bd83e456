package picture_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"

	"github.com/espai/espai/internal/picture"
)

func Example() {
	canvas := picture.New(image.Pt(200, 100), 2)
	canvas.Label(image.Rect(10, 20, 60, 40), 17)
	data, _ := canvas.Encode(false, 0)
	drawn, _ := png.Decode(bytes.NewReader(data))
	fmt.Println("the box's edge:", drawn.At(20, 60), "inside it:", drawn.At(30, 60))
	// Output: the box's edge: {208 0 80 255} inside it: {255 255 255 255}
}
