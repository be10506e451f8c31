// Package presence recovers what the generated client forgets: which zeros a
// reply really held.
package presence

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"
)

// Scan lists the paths of the explicit zeros in a JSON document, separated by
// commas: "config.kubeletConfig.cpuCfsQuota,nodePools.0.spot". It leaves out
// keys that cannot be API field names, so the result is safe in a header.
func Scan(document []byte) (zeros string, ok bool) {
	if !json.Valid(document) {
		return "", false
	}
	s := scanner{rest: document}
	s.value(true)
	return strings.TrimSuffix(s.found.String(), ","), true
}

// scanner walks a document that is known to be valid. json.Decoder's tokens
// would do, but they cost several times the decoding that they accompany.
type scanner struct {
	rest  []byte
	path  []byte
	found strings.Builder
}

// next skips separators and returns the first byte of the next token.
func (s *scanner) next() byte {
	for s.rest[0] <= ' ' || s.rest[0] == ',' || s.rest[0] == ':' {
		s.rest = s.rest[1:]
	}
	return s.rest[0]
}

func (s *scanner) value(record bool) {
	open := s.next()
	if open != '{' && open != '[' {
		if isZero(s.token()) && record && len(s.path) > 0 {
			s.found.Write(s.path[1:])
			s.found.WriteByte(',')
		}
		return
	}
	s.rest = s.rest[1:]
	parent := len(s.path)
	for i := int64(0); s.next() != '}' && s.next() != ']'; i++ {
		s.path = append(s.path[:parent], '.')
		if open == '[' {
			s.path = strconv.AppendInt(s.path, i, 10)
			s.value(record)
			continue
		}
		key := unquote(s.token())
		s.path = append(s.path, key...)
		s.value(record && isFieldName(key))
	}
	s.path, s.rest = s.path[:parent], s.rest[1:]
}

// token consumes a string or a literal.
func (s *scanner) token() []byte {
	end := 1
	if s.rest[0] == '"' {
		for ; s.rest[end] != '"'; end++ {
			if s.rest[end] == '\\' {
				end++
			}
		}
		end++
	} else if end = bytes.IndexAny(s.rest, ",]} \t\r\n"); end < 0 {
		end = len(s.rest)
	}
	token := s.rest[:end]
	s.rest = s.rest[end:]
	return token
}

func unquote(token []byte) []byte {
	var text string
	if bytes.IndexByte(token, '\\') >= 0 && json.Unmarshal(token, &text) == nil {
		return []byte(text)
	}
	return token[1 : len(token)-1]
}

func isFieldName(key []byte) bool {
	for _, c := range key {
		if (c < 'a' || c > 'z') && (c < 'A' || c > 'Z') && (c < '0' || c > '9') {
			return false
		}
	}
	return len(key) > 0
}

func isZero(token []byte) bool {
	switch token[0] {
	case 'f':
		return true
	case 't', 'n':
		return false
	case '"':
		// An int64 travels as a string.
		return len(token) <= len(`"\u0030"`) && (len(token) == 2 || string(unquote(token)) == "0")
	default:
		f, err := strconv.ParseFloat(string(token), 64)
		return err == nil && f == 0
	}
}
