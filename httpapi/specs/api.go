package specs

import "github.com/espai/espai/httpapi/command"

func (*rows) apiRows() command.Table { return nil }
