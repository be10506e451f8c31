// Package replay runs the GKE calls of a provider's debug log on the emulator,
// and says where the two differ.
package replay

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"regexp"
	"slices"

	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/textfile"
)

// The limits. Each exchange is replayed about a hundred times, to try the dialects.
const (
	MaxSize      = 256 << 20
	maxExchanges = 1000
)

// Recording is what `gkeshim replay --save` writes. Its field names are a promise.
type Recording struct {
	// Dialects are those with which the emulator comes closest, and Differences what is left then.
	Dialects    []containertest.Dialect `json:"dialects"`
	Differences []string                `json:"differences"`
	Exchanges   []Exchange              `json:"exchanges"`

	notes []string
}

// Exchange is one call. The response to a write is its operation, as that ended.
type Exchange struct {
	Method   string        `json:"method"`
	Path     string        `json:"path"`
	Request  jsontree.Node `json:"request"`
	Status   int           `json:"status"`
	Response jsontree.Node `json:"response"`
}

var startsAsRecording = regexp.MustCompile(`^\s*\{\s*"(source|dialects|differences|exchanges)"`)

// Read takes a debug log or a recording. It keeps the calls that can be compared,
// without what identifies their owner.
func Read(text []byte) (*Recording, error) {
	r := new(Recording)
	var calls []call
	if startsAsRecording.Match(text) {
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		if err := decoder.Decode(r); err != nil {
			return nil, fmt.Errorf("not a valid recording: %w", textfile.Locate(text, err))
		}
		for i, e := range r.Exchanges {
			if _, isGKE := routeOf(e.Path); isGKE {
				calls = append(calls, call{e, i, i})
			}
		}
	} else {
		messages, broken := readLog(text)
		var unanswered int
		if calls, unanswered = pair(messages); broken+unanswered > 0 {
			// One missing write would make every later reply differ, and could seem to settle a dialect.
			r.notes = append(r.notes, fmt.Sprintf("The log is not whole (unreadable dumps: %d, calls without a reply: %d), so a difference may be "+
				"the log's. Use TF_LOG_PATH and -parallelism=1, and keep its lines unwrapped.", broken, unanswered))
		}
	}
	switch r.Exchanges = settled(calls); {
	case len(r.Exchanges) == 0 && r.notes != nil:
		return nil, errors.New("no GKE call can be read. " + r.notes[0])
	case len(r.Exchanges) == 0:
		return nil, errors.New("there are no GKE calls in this; make the log with TF_LOG=DEBUG TF_LOG_PATH=gke.log terraform apply")
	case len(r.Exchanges) > maxExchanges:
		return nil, fmt.Errorf("has %d GKE calls to compare, and the limit is %d", len(r.Exchanges), maxExchanges)
	}
	scrub(r.Exchanges)
	return r, nil
}

var busy = regexp.MustCompile(`(?i)incompatible operation|wait and try again|currently being created`)

// isAboutTheRequest is false for a refusal that the same request may not get next time.
func isAboutTheRequest(e Exchange) bool {
	return e.accepted() || slices.Contains([]int{http.StatusBadRequest, http.StatusNotFound, http.StatusConflict}, e.Status) &&
		!busy.MatchString(jsontree.Get[string](e.Response, "error.message")) && jsontree.At(e.Response, "error.status") != "ABORTED"
}

// settled takes time out of a log. It gives each write the end of its operation,
// and keeps only the reads that saw no write under way and that say something new.
func settled(calls []call) []Exchange {
	calls = slices.DeleteFunc(calls, func(c call) bool { return !isAboutTheRequest(c.Exchange) })
	ends, writes := map[string]call{}, map[string][]call{}
	for i, c := range slices.Backward(calls) {
		operation := jsontree.Get[string](c.Response, "name")
		if jsontree.At(c.Response, "status") == "DONE" {
			ends[operation] = c
		}
		if c.isWrite() && c.accepted() {
			// An operation that is never seen to end may be under way for ever.
			c.ended = math.MaxInt
			if end, done := ends[operation]; done {
				calls[i].Response, c.ended = end.Response, end.ended
			}
			// More than this is refused anyway, so it need not take long.
			if home := c.target().home(); len(writes[home]) <= maxExchanges {
				writes[home] = append(writes[home], c)
			}
		}
	}
	var kept []Exchange
	last := map[string]string{}
	for _, c := range calls {
		r := c.target()
		overlaps := func(write call) bool {
			return write.began <= c.ended && c.began <= write.ended && (r.pool == "" || slices.Contains([]string{r.pool, ""}, write.target().pool))
		}
		switch reply := jsontree.Format(c.Response); {
		case c.isWrite():
			clear(last)
			kept = append(kept, c.Exchange)
		case r.cluster != "" && last[c.Path] != reply && !slices.ContainsFunc(writes[r.home()], overlaps):
			last[c.Path], kept = reply, append(kept, c.Exchange)
		}
	}
	return kept
}
