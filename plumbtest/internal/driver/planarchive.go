package driver

import (
	"archive/zip"
	"bytes"
	"io/fs"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/plumb-tf/plumb/internal/engine/state"
)

// A CLI's plan file is a zip archive. It has the private data that the JSON plan leaves out.

func member(file []byte, name string) ([]byte, error) {
	archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		return nil, err
	}
	return fs.ReadFile(archive, name)
}

// priorState returns the refreshed state.
func priorState(file []byte) (*state.State, error) {
	content, err := member(file, "tfstate")
	if err != nil {
		return nil, err
	}
	return state.Decode(content)
}

// The numbers of fields in the protocol buffer of a plan: its changes, and three of each change.
const changesField, deposedField, privateField, addressField = 3, 7, 10, 13

// plannedPrivate returns the private state of each change, by its address and deposed key.
func plannedPrivate(file []byte) (map[[2]string][]byte, error) {
	content, err := member(file, "tfplan")
	private := map[[2]string][]byte{}
	for _, change := range bytesFields(content)[changesField] {
		fields := bytesFields(change)
		only := func(number protowire.Number) []byte { return bytes.Join(fields[number], nil) }
		private[[2]string{string(only(addressField)), string(only(deposedField))}] = only(privateField)
	}
	return private, err
}

func bytesFields(message []byte) map[protowire.Number][][]byte {
	fields := map[protowire.Number][][]byte{}
	for {
		number, kind, length := protowire.ConsumeField(message)
		if length < 0 {
			return fields
		}
		if kind == protowire.BytesType {
			value, _ := protowire.ConsumeBytes(message[protowire.SizeTag(number):])
			fields[number] = append(fields[number], value)
		}
		message = message[length:]
	}
}
