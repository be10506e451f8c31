package replay

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

// call is an exchange, and the positions in its log at which it began and ended.
type call struct {
	Exchange
	began, ended int
}

// inFlight is how many requests back a reply's own is looked for. Terraform runs ten at a time.
const inFlight = 500

// pair gives each request for GKE its reply. A log does not say which that is, and
// Terraform works on several resources at once, so replies go by what they hold.
// Errors say least, and take the requests that the other replies leave over.
func pair(messages []message) (calls []call, unanswered int) {
	replies := map[int]int{}
	find := func(reply int, fits func(request message) bool) bool {
		for i := reply - 1; i >= max(0, reply-inFlight); i-- {
			if _, answered := replies[i]; !answered && messages[i].method != "" && fits(messages[i]) {
				replies[i] = reply
				return true
			}
		}
		return false
	}
	var refusals []int
	for i, reply := range messages {
		if reply.status >= http.StatusBadRequest {
			refusals = append(refusals, i)
		} else if reply.method == "" && !find(i, reply.answers) {
			find(i, reply.mayAnswer)
		}
	}
	for _, i := range slices.DeleteFunc(refusals, func(i int) bool { return find(i, messages[i].answers) }) {
		find(i, func(message) bool { return true })
	}
	for i, request := range messages {
		r, isGKE := routeOf(request.path)
		if at, answered := replies[i]; isGKE && answered {
			calls = append(calls, call{Exchange{request.method, r.path, request.body, messages[at].status, messages[at].body}, i, at})
		} else if isGKE {
			unanswered++
		}
	}
	return calls, unanswered
}

// mayAnswer is for a reply that names no request. An operation of GKE's is some write's, and anything else another service's.
func (m message) mayAnswer(request message) bool {
	_, isGKE := routeOf(request.path)
	if _, isOperation := routeOf(jsontree.Get[string](m.body, "targetLink")); isOperation {
		return isGKE && request.method != http.MethodGet
	}
	return !isGKE
}

var nameInMessage = regexp.MustCompile(`[\w-]+`)

// answers reports whether a reply names what a request for GKE is about.
func (m message) answers(request message) bool {
	if _, isGKE := routeOf(request.path); !isGKE {
		return false
	}
	asked, body := target(request.path, request.body), jsontree.Get[jsontree.Object](m.body, "")
	linked := func(path string) (route, bool) {
		r, ok := routeOf(jsontree.Get[string](body, path))
		return r, ok && r.home() == asked.home()
	}
	switch {
	case m.status >= http.StatusBadRequest:
		words, name := nameInMessage.FindAllString(jsontree.Get[string](body, "error.message"), -1), asked.resource()+asked.operation
		isMissing := m.status == http.StatusNotFound
		return (!isMissing || request.method == http.MethodGet) && slices.Contains(words, name[strings.LastIndexByte(name, '/')+1:])
	case asked.operation != "":
		return body["name"] == asked.operation
	case request.method != http.MethodGet:
		// The operation of a pool's autoscaling may have only the cluster as its target.
		r, ok := linked("targetLink")
		return ok && (r.pool == asked.pool || r.pool == "" && (!asked.pools || strings.HasSuffix(asked.path, ":setAutoscaling")))
	case asked.cluster == "":
		return body["clusters"] != nil
	case asked.pools && asked.pool == "":
		_, ok := linked("nodePools.0.selfLink")
		return body != nil && body["name"] == nil && (ok || len(body) == 0)
	default:
		r, ok := linked("selfLink")
		name := asked.resource()[strings.IndexByte(asked.resource(), '/')+1:]
		return body["name"] == name && (body["selfLink"] == nil || ok && r.pool == asked.pool)
	}
}
