package budget

// Append appends to a list that keeps only its latest items.
func Append[T any](list []T, item T, limit int) []T {
	return append(list[max(0, len(list)+1-limit):], item)
}
