package command

// OK is the result of a command that has nothing more to say.
type OK struct {
	OK bool `json:"ok"`
}

// Done returns the result of a command whose only outcome is err.
func Done(err error) (OK, error) { return OK{err == nil}, err }

// items is the result of a command that lists a few things.
type items[T any] struct {
	Items []T `json:"items"`
}

// Blob is a result that is not text or JSON, such as a picture.
type Blob struct {
	Type string `json:"type"` // a media type
	Data []byte `json:"data"`
	// Scale is set for a screenshot: see [browser.Picture].
	Scale float64 `json:"scale,omitzero"`
}

// Removed is the result of a command that deletes.
type Removed struct {
	Removed int `json:"removed"`
}

func removed(n int, err error) (Removed, error) { return Removed{n}, err }

// Added is the result of a command that adds something which can be removed by its id.
type Added struct {
	ID int `json:"id"`
}
