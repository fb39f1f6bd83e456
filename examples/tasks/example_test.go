package main

func Example() {
	main()
	// Output:
	// POST 201 17
	// Shipped to ann@example.com
	// [{Order 9} {Order 17}]
	// invoice.txt
	// 4 left
	// Cancel this order?
}
