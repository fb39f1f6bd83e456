package records

import (
	"bufio"
	"encoding/csv"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/espai/espai/internal/fault"
)

// Spool holds rows on disk until all are in, since a CSV file begins with the columns of them all.
type Spool struct {
	format  string
	file    *os.File
	buffer  *bufio.Writer
	columns []string
}

// CheckName refuses a path whose extension names no format.
func CheckName(path string) error {
	if !slices.Contains([]string{".json", ".jsonl", ".csv"}, strings.ToLower(filepath.Ext(path))) {
		return fault.BadRequest.Errorf("rows are saved to a .json, .jsonl or .csv file, not to %.200q", filepath.Base(path))
	}
	return nil
}

// NewSpool returns a spool for a file of that path, in the same folder. It must be closed.
func NewSpool(path string) (*Spool, error) {
	file, err := os.CreateTemp(filepath.Dir(path), ".espai-rows-*")
	if err != nil {
		return nil, fault.BadValue.Errorf("nothing can be saved there: %w", err)
	}
	return &Spool{format: strings.ToLower(filepath.Ext(path)), file: file, buffer: bufio.NewWriter(file)}, nil
}

// Close removes what the spool holds.
func (s *Spool) Close() error { return errors.Join(s.file.Close(), os.Remove(s.file.Name())) }

// Columns returns the keys of the rows so far.
func (s *Spool) Columns() []string { return s.columns }

// Add takes a row, which is on one line.
func (s *Spool) Add(row []byte) error {
	cells, err := Parse(row)
	if err != nil {
		return err
	}
	next := 0 // a new column goes after the one that it follows in its row
	for _, cell := range cells {
		if i := slices.Index(s.columns, cell.Key); i >= 0 {
			next = i + 1
		} else {
			s.columns, next = slices.Insert(s.columns, next, cell.Key), next+1
		}
	}
	_, _ = s.buffer.Write(row) // its error lasts
	return s.buffer.WriteByte('\n')
}

// Export writes the whole file.
func (s *Spool) Export(w io.Writer) error {
	if err := s.buffer.Flush(); err != nil {
		return err
	}
	if _, err := s.file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	var err error
	switch s.format {
	case ".csv":
		err = s.exportCSV(out)
	case ".json":
		separator := "\n"
		_ = out.WriteByte('[') // Flush reports it
		err = s.each(func(row []byte) error {
			_, err := out.WriteString(separator + string(row))
			separator = ",\n"
			return err
		})
		_, _ = out.WriteString("\n]\n")
	default:
		_, err = out.ReadFrom(s.file)
	}
	return errors.Join(err, out.Flush())
}

func (s *Spool) each(use func(row []byte) error) error {
	for reader := bufio.NewReader(s.file); ; {
		line, err := reader.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = use(line[:len(line)-1])
		}
		if err != nil {
			return err
		}
	}
}

func (s *Spool) exportCSV(w io.Writer) error {
	out := csv.NewWriter(w)
	line := make([]string, len(s.columns))
	for i, name := range s.columns {
		line[i] = inert(name)
	}
	_ = out.Write(line) // Error reports it
	err := s.each(func(row []byte) error {
		cells, err := Parse(row)
		if err != nil {
			return err
		}
		clear(line)
		for _, cell := range cells {
			line[slices.Index(s.columns, cell.Key)] = inert(cell.Text())
		}
		return out.Write(line)
	})
	out.Flush()
	return errors.Join(err, out.Error())
}

var (
	formula = regexp.MustCompile(`^([\t\r]|\s*[-=+@＝＋－＠])`)
	amount  = regexp.MustCompile(`^[-+]\p{Sc}?[\d.,]+([eE][-+]?\d+|%)?$`)
)

// inert keeps a spreadsheet from running a page's text as a formula.
func inert(text string) string {
	if formula.MatchString(text) && !amount.MatchString(text) {
		return "'" + text
	}
	return text
}
