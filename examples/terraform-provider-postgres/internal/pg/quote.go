package pg

import (
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"
)

const longestName = 63

// CheckName refuses a name that PostgreSQL would cut short, or cannot hold.
func CheckName[T ~string](name T) error {
	switch {
	case name == "":
		return errors.New("must not be empty")
	case len(name) > longestName:
		return fmt.Errorf("has %d bytes, and PostgreSQL would keep only the first %d; shorten it", len(name), longestName)
	}
	return CheckText(name)
}

// CheckText refuses a text that PostgreSQL cannot hold.
func CheckText[T ~string](text T) error {
	if strings.Contains(string(text), "\x00") {
		return errors.New("must not hold a NUL character, which PostgreSQL cannot store")
	}
	return nil
}

// Identifier quotes a name. Statements such as CREATE ROLE take no parameters.
func Identifier[T ~string](name T) string { return pgx.Identifier{string(name)}.Sanitize() }

var escapes = strings.NewReplacer(`'`, `''`, `\`, `\\`)

// Literal quotes a text, in the form that does not depend on standard_conforming_strings.
func Literal[T ~string](text T) string { return "E'" + escapes.Replace(string(text)) + "'" }

// Join quotes each item, and puts commas between them.
func Join[T any](items []T, quote func(T) string) string {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = quote(item)
	}
	return strings.Join(quoted, ", ")
}
