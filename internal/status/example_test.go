package status_test

import (
	"fmt"
	"net/http/httptest"

	"github.com/espai/espai/internal/fault"
	"github.com/espai/espai/internal/status"
)

func Example() {
	reply := httptest.NewRecorder()
	status.Write(reply, fault.NoMatch.Errorf("no <button> has that name"))
	fmt.Println(reply.Code, reply.Body)
	// Output: 422 {"error":"no_match","message":"no <button> has that name"}
}
