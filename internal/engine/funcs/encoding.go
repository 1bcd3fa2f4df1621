package funcs

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"net/url"
	"strings"
	"unicode/utf8"

	yaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/ianaindex"
)

func encodingFunctions() library {
	return library{
		"base64decode":     transform("str", base64Decode),
		"base64encode":     transform("str", infallible(func(s string) string { return toBase64([]byte(s)) })),
		"base64gzip":       transform("str", base64Gzip),
		"csvdecode":        stdlib.CSVDecodeFunc,
		"jsondecode":       decoder(stdlib.JSONDecodeFunc, checkJSONNesting),
		"jsonencode":       stdlib.JSONEncodeFunc,
		"textdecodebase64": define(cty.String, textDecode, text("source"), text("encoding")),
		"textencodebase64": define(cty.String, textEncode, text("string"), text("encoding")),
		"urlencode":        transform("str", infallible(url.QueryEscape)),
		"yamldecode":       decoder(yaml.YAMLDecodeFunc, checkYAML),
		"yamlencode":       yaml.YAMLEncodeFunc,
	}
}

func toBase64(b []byte) string { return base64.StdEncoding.EncodeToString(b) }

func decoder(f function.Function, check func(src string) error) function.Function {
	return passThrough(f, func(args []cty.Value) (cty.Value, error) {
		if src, _ := args[0].Unmark(); src.IsKnown() {
			if err := check(src.AsString()); err != nil {
				return cty.NilVal, err
			}
		}
		result, err := f.Call(args)
		if err != nil {
			return cty.NilVal, err
		}
		return result, checkNumbers(result, 0)
	})
}

func checkYAML(src string) error {
	if err := checkYAMLNesting(src); err != nil || !strings.Contains(src, "*") {
		return err
	}
	ty, err := yaml.Standard.ImpliedType([]byte(src))
	if err == nil && countDown(ty, maxValues) < 0 {
		return refuse(wholeCall, "with its aliases expanded, the document has more than the limit of %d values", maxValues)
	}
	return err
}

func base64Decode(s string) (string, error) {
	decoded, err := base64.StdEncoding.DecodeString(s)
	if err != nil {
		return "", refuse(wholeCall, "the string is not Base64: %s", err)
	}
	if !utf8.Valid(decoded) {
		return "", refuse(wholeCall, "the decoded bytes are not UTF-8; textdecodebase64 reads other encodings")
	}
	return string(decoded), nil
}

func base64Gzip(s string) (string, error) {
	var compressed bytes.Buffer
	w := gzip.NewWriter(&compressed)
	_, err := w.Write([]byte(s))
	// Terraform's output has the empty block that a flush leaves.
	err = errors.Join(err, w.Flush(), w.Close())
	return toBase64(compressed.Bytes()), err
}

func encodingNamed(name cty.Value) (encoding.Encoding, error) {
	found, err := ianaindex.IANA.Encoding(name.AsString())
	if err != nil || found == nil {
		return nil, refuse(1, "must be the IANA name of a supported encoding, such as UTF-16LE or ISO-8859-1")
	}
	return found, nil
}

func textEncode(args []cty.Value) (cty.Value, error) {
	enc, err := encodingNamed(args[1])
	if err != nil {
		return cty.NilVal, err
	}
	encoded, err := enc.NewEncoder().Bytes([]byte(args[0].AsString()))
	if err != nil {
		return cty.NilVal, refuse(0, "has characters that the encoding cannot represent")
	}
	return cty.StringVal(toBase64(encoded)), nil
}

func textDecode(args []cty.Value) (cty.Value, error) {
	enc, err := encodingNamed(args[1])
	if err != nil {
		return cty.NilVal, err
	}
	encoded, err := base64.StdEncoding.DecodeString(args[0].AsString())
	if err != nil {
		return cty.NilVal, refuse(0, "must be Base64: %s", err)
	}
	decoded, err := enc.NewDecoder().Bytes(encoded)
	if err != nil || bytes.ContainsRune(decoded, utf8.RuneError) {
		return cty.NilVal, refuse(0, "has bytes that mean nothing in the encoding")
	}
	return cty.StringVal(string(decoded)), nil
}
