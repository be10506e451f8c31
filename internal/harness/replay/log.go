package replay

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strconv"
	"strings"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

// The SDK's logging transport dumps each request and each reply between two
// rules. Terraform puts its own prefix before the first line of a dump or, for
// most providers, before every line. Headers are never read, so no token is.

// message is one dump. A request has a method, and a reply a status.
type message struct {
	method, path string
	status       int
	body         jsontree.Node
}

const (
	requestRule  = "---[ REQUEST ]---"
	responseRule = "---[ RESPONSE ]---"
	closingRule  = "-----------------------------------------------------"
)

var (
	// logPrefix may follow the time that a CI system adds.
	logPrefix   = regexp.MustCompile(`^(?:\S+ +){0,3}\[(?:TRACE|DEBUG|INFO|WARN|ERROR)\] +(?:(?:provider|plugin)\.([^\s:]+):? ?)?`)
	requestLine = regexp.MustCompile(`^([A-Z]+) ([^\s?]+)\S* HTTP/`)
	statusLine  = regexp.MustCompile(`^HTTP/\S+ ([0-9]{3})`)
	chunkSize   = regexp.MustCompile(`^[0-9a-f]+$`)
)

// logReader gathers dumps. The lines of different providers may be mixed.
type logReader struct {
	messages []message
	// broken counts the dumps that could not be read.
	broken int
	// open has the lines of each provider's unfinished dump.
	open map[string][]string
	// source is the provider that wrote the last prefixed line, or nothing if Terraform did.
	source string
}

func readLog(text []byte) (messages []message, broken int) {
	r := &logReader{open: map[string][]string{}}
	for raw := range bytes.Lines(text) {
		if len(r.open) == 0 && !bytes.Contains(raw, []byte("---[ ")) && !bytes.Contains(raw, []byte(" Details:")) {
			continue
		}
		line := strings.TrimSuffix(string(raw), "\n")
		// TF_LOG=JSON has an object for each line.
		var entry struct {
			Message string `json:"@message"`
			Module  string `json:"@module"`
		}
		if strings.HasPrefix(line, `{"@`) && json.Unmarshal(raw, &entry) == nil {
			r.source, line = entry.Module, entry.Message
		} else if m := logPrefix.FindStringSubmatch(line); m != nil {
			r.source, line = m[1], line[len(m[0]):]
		}
		for part := range strings.SplitSeq(line, "\n") {
			r.take(strings.TrimRight(part, "\r"))
		}
	}
	return r.messages, r.broken + len(r.open)
}

func (r *logReader) take(line string) {
	lines, isOpen := r.open[r.source]
	switch {
	case strings.HasPrefix(line, requestRule), strings.HasPrefix(line, responseRule):
		if r.open[r.source] = nil; isOpen {
			r.broken++
		}
	case isOpen && strings.HasPrefix(line, closingRule):
		delete(r.open, r.source)
		if m, ok := parseDump(lines); ok {
			r.messages = append(r.messages, m)
		} else {
			r.broken++
		}
	case isOpen && line != "":
		r.open[r.source] = append(lines, line)
	}
}

func parseDump(lines []string) (m message, ok bool) {
	if len(lines) == 0 {
		return m, false
	}
	if request := requestLine.FindStringSubmatch(lines[0]); request != nil {
		m.method, m.path = request[1], request[2]
	} else if status := statusLine.FindStringSubmatch(lines[0]); status != nil {
		m.status, _ = strconv.Atoi(status[1])
	} else {
		return m, false
	}
	var body []byte
	chunked, isJSON := false, false
	for _, line := range lines[1:] {
		switch {
		case body == nil && line[0] != '{':
			header := strings.ToLower(line)
			chunked = chunked || strings.HasPrefix(header, "transfer-encoding: chunked")
			isJSON = isJSON || strings.HasPrefix(header, "content-type: application/json")
		case !chunked || !chunkSize.MatchString(line):
			// JSON has no line breaks of its own, so this also mends a long line that the log has split.
			body = append(body, line...)
		}
	}
	var err error
	if body != nil {
		m.body, err = jsontree.Parse(body)
	}
	return m, err == nil || !isJSON
}
