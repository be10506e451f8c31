package containertest

import (
	"errors"
	"fmt"
	"net/http"
)

// refusal is an error as Google's APIs report it.
type refusal struct {
	code                          int
	status, reason, message, info string
}

func (r *refusal) Error() string { return r.message }

func invalid(format string, args ...any) error {
	return &refusal{code: http.StatusBadRequest, status: "INVALID_ARGUMENT", reason: "badRequest", message: fmt.Sprintf(format, args...)}
}

func notFound(what string) error {
	return &refusal{code: http.StatusNotFound, status: "NOT_FOUND", reason: "notFound", message: "Not found: " + what + "."}
}

func alreadyExists(what string) error {
	return &refusal{code: http.StatusConflict, status: "ALREADY_EXISTS", reason: "alreadyExists", message: "Already exists: " + what + "."}
}

func failedPrecondition(message string) *refusal {
	return &refusal{code: http.StatusBadRequest, status: "FAILED_PRECONDITION", reason: "failedPrecondition", message: message}
}

func aborted(message string) error {
	return &refusal{code: http.StatusConflict, status: "ABORTED", reason: "aborted", message: message}
}

func unavailable() error {
	return &refusal{code: http.StatusServiceUnavailable, status: "UNAVAILABLE", reason: "backendError", message: "The service is currently unavailable."}
}

func busy(operation string) error {
	r := failedPrecondition("Cluster is running incompatible operation " + operation + ".")
	r.info = "CLUSTER_ALREADY_HAS_OPERATION"
	return r
}

func render(err error) (int, object) {
	r := &refusal{code: http.StatusBadRequest, status: "INVALID_ARGUMENT", reason: "badRequest", message: err.Error()}
	errors.As(err, &r)
	body := object{
		"code": r.code, "message": r.message, "status": r.status,
		"errors": list{object{"message": r.message, "domain": "global", "reason": r.reason}},
	}
	if r.info != "" {
		body["details"] = list{object{
			"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": r.info, "domain": "container.googleapis.com",
		}}
	}
	return r.code, object{"error": body}
}
