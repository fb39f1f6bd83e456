package main

func Example() {
	main()
	// Output:
	// POST 201 17
	// Shipped to ann@example.com
	// 4 left
	// Cancel this order?
}
