package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/textfile"
)

// console is where a command reads and writes. It escapes what a file could use
// to control a terminal. Nothing can be done if a write fails.
type console struct {
	in       io.Reader
	out, err io.Writer
}

func (c console) print(text string) { _, _ = io.WriteString(c.out, textfile.Escape(text)) }

// indented encodes a report, whose types all have a JSON form.
func indented(report any) []byte {
	var text bytes.Buffer
	_ = json.Indent(&text, []byte(jsontree.Format(report)+"\n"), "", "  ")
	return text.Bytes()
}

func (c console) log(format string, args ...any) {
	_, _ = fmt.Fprintln(c.err, textfile.Escape(fmt.Sprintf(format, args...)))
}

func (c console) fail(code int, err error) int {
	c.log("gkeshim: %v", err)
	return code
}

// report prints a command's result, and returns its exit status.
func (c console) report(report any, text func() string, asJSON, failed bool) int {
	if asJSON {
		c.print(string(indented(report)))
	} else {
		c.print(text())
	}
	if failed {
		return exitFailed
	}
	return exitOK
}

// load reads and parses a file, or standard input for "-". Its errors name the file.
func load[T any](c console, path string, limit int, parse func([]byte) (T, error)) (parsed T, err error) {
	var text []byte
	if path == "-" {
		path = "standard input"
		text, err = textfile.From(path, c.in, limit)
	} else {
		text, err = textfile.ReadUpTo(path, limit)
	}
	switch {
	case err != nil:
	case len(text) == 0:
		err = fmt.Errorf("%s is empty; the command that was to write it may have failed", path)
	default:
		if parsed, err = parse(text); err != nil {
			err = fmt.Errorf("%s: %w", path, err)
		}
	}
	return parsed, err
}

// saveNew never overwrites: a flag that lacks its value would take an input file for it.
func saveNew(path string, text []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(text)
	return errors.Join(err, file.Close())
}
