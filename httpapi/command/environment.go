package command

func environmentRows() Table { return nil }
