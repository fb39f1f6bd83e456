package command

func catalogueRows() Table { return nil }
