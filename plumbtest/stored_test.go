package plumbtest_test

import (
	"context"
	"testing"

	"github.com/plumb-tf/plumb/plumbtest"
)

func TestUpgradeFromVersion0(t *testing.T) {
	api := newShop()
	must(api.Create(context.Background(), item{Name: "hat"}))
	w := plumbtest.New(t, api.provider())

	// docs:begin upgrade
	w.Store("shop_item.hat", 0, `{"id": "item-1", "title": "hat"}`)
	w.Apply(`resource "shop_item" "hat" { name = "hat" }`, plumbtest.NoChanges())
	// docs:end
}
