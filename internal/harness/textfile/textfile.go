// Package textfile reads text the way people's editors and shells save it,
// and makes it safe to print.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is the most bytes that a file may have.
const MaxSize = 4 << 20

// Read returns a file's text, as Clean does.
func Read(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	raw, err := io.ReadAll(io.LimitReader(file, MaxSize+1))
	if err != nil {
		return nil, err
	}
	text, err := Clean(raw)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return text, nil
}

// Clean returns UTF-8 with LF line ends and no byte order mark. It takes UTF-16
// that has a mark, which is what PowerShell writes.
func Clean(raw []byte) ([]byte, error) {
	if len(raw) > MaxSize {
		return nil, fmt.Errorf("larger than the limit of %d MiB", MaxSize>>20)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot be decoded; save it as UTF-8: %w", err)
	case bytes.HasPrefix(text, []byte("PK\x03\x04")):
		return nil, errors.New("is a zip archive, such as a saved Terraform plan, and not text")
	case bytes.IndexByte(text, 0) >= 0:
		return nil, errors.New("holds NUL bytes, so it is binary or UTF-16 without a byte order mark; save it as UTF-8")
	case !utf8.Valid(text):
		return nil, fmt.Errorf("line %d is not valid UTF-8; save the file as UTF-8", firstInvalidLine(text))
	}
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	return bytes.ReplaceAll(text, []byte("\r"), []byte("\n")), nil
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
