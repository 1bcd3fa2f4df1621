package server

import (
	"slices"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

func TestKeysOfASensitiveMapInABorrowedBlockAreSecret(t *testing.T) {
	headers := &tfprotov6.SchemaAttribute{Name: "headers", Type: tftypes.Map{ElementType: tftypes.String}, Optional: true, Sensitive: true}
	block, err := checkSharedBlock(&tfprotov6.Schema{Block: &tfprotov6.SchemaBlock{Attributes: []*tfprotov6.SchemaAttribute{headers}}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	config, err := decodeWire(&tfprotov6.DynamicValue{JSON: []byte(`{"headers": {"key": "value"}}`)}, block.typ)
	if got := appendBlockSecrets(nil, block.schema.Block, config); err != nil || !slices.Equal(got, []string{"key", "value"}) {
		t.Errorf("got %q, %v", got, err)
	}
}
