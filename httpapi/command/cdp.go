package command

func cdpRows() Table { return nil }
