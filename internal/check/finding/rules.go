package finding

// Rule names a kind of fault. Package rules has them all.
type Rule string

// Advice says why a fault happens, and how to fix it with each library.
type Advice struct {
	Title     string `json:"title"`
	Why       string `json:"why"`
	Framework string `json:"fix_framework"`
	SDK       string `json:"fix_sdkv2"`
	Plumb     string `json:"fix_plumb"`
}
