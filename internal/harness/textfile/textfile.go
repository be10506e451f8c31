// Package textfile reads text the way people's editors and shells save it,
// and makes it safe to print.
package textfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is the most bytes that a file may have, unless its reader sets another limit.
const MaxSize = 4 << 20

// Read returns a file's text, as Clean does.
func Read(path string) ([]byte, error) { return ReadUpTo(path, MaxSize) }

// ReadUpTo is Read with another limit. It refuses a larger file without reading it.
func ReadUpTo(path string, limit int) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err == nil && info.Size() > int64(limit) {
		return nil, fmt.Errorf("%s: %w", path, tooLarge(limit))
	}
	return From(path, file, limit)
}

// From is ReadUpTo for a stream. The name is for its errors.
func From(name string, stream io.Reader, limit int) ([]byte, error) {
	raw, err := io.ReadAll(io.LimitReader(stream, int64(limit)+1))
	if err != nil {
		return nil, err
	}
	text, err := clean(raw, limit)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return text, nil
}

func tooLarge(limit int) error { return fmt.Errorf("larger than the limit of %d MiB", limit>>20) }

// Clean returns UTF-8 with LF line ends and no byte order mark. It takes UTF-16
// that has a mark, which is what PowerShell writes.
func Clean(raw []byte) ([]byte, error) { return clean(raw, MaxSize) }

func clean(raw []byte, limit int) ([]byte, error) {
	if len(raw) > limit {
		return nil, tooLarge(limit)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot be decoded; save it as UTF-8: %w", err)
	case bytes.HasPrefix(text, []byte("PK\x03\x04")):
		return nil, errors.New("is a zip archive, such as a saved Terraform plan, and not text; terraform show -json prints a plan as text")
	case bytes.IndexByte(text, 0) >= 0:
		return nil, errors.New("holds NUL bytes, so it is binary or UTF-16 without a byte order mark; save it as UTF-8")
	case !utf8.Valid(text):
		return nil, fmt.Errorf("line %d is not valid UTF-8; save the file as UTF-8", firstInvalidLine(text))
	case bytes.IndexByte(text, '\r') < 0:
		return text, nil
	}
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	return bytes.ReplaceAll(text, []byte("\r"), []byte("\n")), nil
}

// Locate adds the line to an error from decoding text as JSON.
func Locate(text []byte, err error) error {
	syntax := new(json.SyntaxError)
	if !errors.As(err, &syntax) {
		return err
	}
	return fmt.Errorf("line %d: %w", 1+bytes.Count(text[:min(max(int(syntax.Offset)-1, 0), len(text))], []byte("\n")), err)
}

func firstInvalidLine(text []byte) int {
	number := 1
	for line := range bytes.Lines(text) {
		if !utf8.Valid(line) {
			break
		}
		number++
	}
	return number
}
