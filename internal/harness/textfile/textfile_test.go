package textfile

import (
	"strings"
	"testing"
)

func TestClean(t *testing.T) {
	for name, c := range map[string]struct{ raw, want string }{
		"clean":                 {"é\n", "é\n"},
		"CRLF and a BOM":        {"\xef\xbb\xbfé\r\n", "é\n"},
		"CR":                    {"a\rb\r", "a\nb\n"},
		"UTF-16LE":              {"\xff\xfe\xe9\x00\r\x00\n\x00", "é\n"},
		"UTF-16BE":              {"\xfe\xff\x00\xe9\x00\n", "é\n"},
		"UTF-16 without a mark": {"a\x00\n\x00", "holds NUL bytes, so it is binary or UTF-16 without a byte order mark; save it as UTF-8"},
		"Latin-1":               {"a\n\xe9\n", "line 2 is not valid UTF-8; save the file as UTF-8"},
		"too large":             {strings.Repeat("a", MaxSize+1), "larger than the limit of 4 MiB"},
	} {
		text, err := Clean([]byte(c.raw))
		if err != nil {
			text = []byte(err.Error())
		}
		if string(text) != c.want {
			t.Errorf("%s: got %q, want %q", name, text, c.want)
		}
	}
}
