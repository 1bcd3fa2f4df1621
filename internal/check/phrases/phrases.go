// Package phrases holds the English that the checker looks for in providers' errors, descriptions and
// names. No provider is bound to these words, so a match is a hint. To teach the checker another
// wording, add it here.
package phrases

import (
	"regexp"
	"strings"
)

// What an API or a provider says when it refuses.
var (
	// NameTaken says that an object of that name exists.
	NameTaken = regexp.MustCompile(`(?i)already|exists\b|conflict|\b409\b|duplicate|taken|in use|unique`)
	// NoSuchObject says for certain that an object does not exist.
	NoSuchObject = regexp.MustCompile(`(?i)not[ _]?found|\b404\b|no such|n[o']t exist`)
	// MaybeGone may say that an object does not exist.
	MaybeGone = regexp.MustCompile(`(?i)not[ _]?found|404|410|no such|n[o']t exist|\bgone\b|missing|unknown|deleted|n[o']t find`)
	// Transient tells of a failure that may pass.
	Transient = regexp.MustCompile(`(?i)\b(?:429|50[0234])\b|throttl|rate.?limit|too many requests|timed? ?out|temporar|connection re`)
	// RefusesUnknown demands on purpose that a value be known.
	RefusesUnknown = regexp.MustCompile(`(?i)must be known|(?:not|never) be (?:an )?(?:unknown|computed)|known (?:at|during|before|until)|(?:not|n't) (?:yet )?known`)
	// NoImport says that a resource cannot be imported.
	NoImport = regexp.MustCompile(`(?i)not (?:implemented|support)|n't support`)
	// NoImportByIdentity says that, or that it cannot be imported by its identity.
	NoImportByIdentity = regexp.MustCompile(NoImport.String() + `|unsupported|only be imported|(?:not|n't) be imported (?:by|with|using)`)
	// FrameworkConversion lists, in lower case, the framework's errors for a null or an unknown that a Go type cannot hold.
	FrameworkConversion = []string{
		"value conversion error", "received null value", "received unknown value", "unhandled null value", "unhandled unknown value",
		"unmarshaling unknown values", "can't unmarshal tftypes",
	}
	// CtyConversion is go-cty's own error, with which SDKv2 providers meet a null or an unknown.
	CtyConversion = regexp.MustCompile(`(?m)(?:^|: )(?:null value is not allowed|value must be known)$`)
)

// What the error of a validation asks for.
var (
	// AboutConflict says that arguments exclude each other.
	AboutConflict = regexp.MustCompile(`(?i)conflict|only one|exactly one|at most one|mutually|\bboth\b|together|(?:cannot|can't|can not|not) be (?:specified|set|used|configured|combined)`)
	// AboutAbsence says that something must be set.
	AboutAbsence = regexp.MustCompile(`(?i)require|missing|at least one|exactly one|needs|must (?:also )?(?:be (?:specified|set|configured|provided|defined)|have|set|specify|provide)`)
	// AboutCount captures how many elements there must be.
	AboutCount = regexp.MustCompile(`(?i)(?:at least|minimum(?: of)?|exactly|requires|must (?:have|contain)) (\d{1,2}|two|three)\b`)
	// AboutPresence says that an argument cannot be set at all.
	AboutPresence = regexp.MustCompile(`(?i)unconfigurable|read-only attribute|invalid or unknown key`)
	// AboutLength says that the numbers in the text bound a string's length.
	AboutLength = regexp.MustCompile(`(?i)length|characters|chars|long|short|bytes`)
	// AboutCondition says that a rule holds only beside some other value.
	AboutCondition = regexp.MustCompile(` when `)
	// MissingChild is the framework's summary for a required attribute that is null.
	MissingChild = regexp.MustCompile(`^Missing Configuration for Required Attribute$`)
	// LegacyID is SDKv2's summary for a configured id.
	LegacyID = regexp.MustCompile(`(?i)^invalid or unknown key$`)
	// LegacyRefusal captures the attribute that one of SDKv2's validators names.
	LegacyRefusal = regexp.MustCompile(`^(?:expected (?:length of |value of )?|invalid value for )?"?([a-z0-9_.]+)"? (?:to |\(|must |cannot |contains |is )`)
)

// How an error or a description gives away a valid value.
var (
	// ChoicesIntro comes before a list of the allowed values.
	ChoicesIntro = regexp.MustCompile(`(?i)\b(?:(?:valid|possible|allowed|supported|accepted|acceptable|available|permitted|expected) (?:\w+ )?(?:values?|options?|types?|modes?|choices?)|one of(?: the following(?: \w+)?)?|either|options are|values are|choose from|(?:must|can|should|may) (?:only )?be(?: set to)?|expected|want|accepts)\b(?: (?:are|is|include|includes))?[: ]*`)
	// ChoicesEnd comes after it.
	ChoicesEnd = regexp.MustCompile(`(?i)[,;.]? \(?(?:but )?(?:got|received|found)\b|\.(?:\s|$)|\n\n`)
	// ChoicesSeparator stands between its values.
	ChoicesSeparator = regexp.MustCompile(`\s*(?:,\s*(?:or |and )?|\||\sor\s|\sand\s)\s*`)
	// Pattern captures a regular expression that the value must match.
	Pattern = regexp.MustCompile(`(?i)(?:regular expression|regexp?|pattern|match(?:es|ing)?)(?: of)?[: ]+\(?("(?:[^"\\]|\\.)+"|'[^']+'|` + "`[^`]+`" + `|/\S+/|\S*[\^\[\\]\S+)`)
	// Affix captures a verb such as "start", a quote, and the text that the value must have.
	Affix = regexp.MustCompile(`(?i)\b(start|begin|prefix|end|suffix|contain|include)\w*(?: with| in| by)?(?: the| an?)?(?: prefix| suffix| string)?[: ]+(["'` + "`" + `(]?)([^\s"'` + "`" + `,)]+)`)
	// Example captures an example of a value.
	Example = regexp.MustCompile(`(?i)(?:e\.g\.|for example|such as|like|format(?: of)?|form(?: of)?)[,:]? +["'` + "`" + `]?([^\s"'` + "`" + `,)]+)`)
	// Comparand captures a value that a condition mentions.
	Comparand = regexp.MustCompile(`(?i)(?:\b(?:is(?: not)?|be|to|equals?|for|in|with|unless) |= ?)(?:set to )?["'` + "`" + `]?([\w.:/-]*\w)`)
	// Fillers lists the words that Comparand captures, and that are no values.
	Fillers = strings.Fields("a an the be not set used required specified configured only this that of one allowed valid provided")
)

// What a description or a value says about an object.
var (
	// SingletonText describes a resource that takes over an object which always exists.
	SingletonText = regexp.MustCompile(`(?i)singleton|\badopts?\b|takes? over|always exists|(?:only|exactly) one (?:\w+ ){0,3}(?:per|exists?)\b`)
	// RetentionText describes a destroy that leaves the object.
	RetentionText = regexp.MustCompile(`(?i)(?:not|never|n't|cannot) (?:\w+ ){0,2}(?:delet|destroy|remov)|from (?:the )?(?:terraform )?state|no (?:way|api) to (?:delete|destroy)|forget`)
	// UnreadableText describes an attribute that the API does not return.
	UnreadableText = regexp.MustCompile(`(?i)write.only|(?:not|never|n't|cannot) (?:be )?(?:return|read|import|retriev|sent|echo)|only (?:\w+ )?(?:on|at|during|when|upon) (?:\w+ ){0,3}creat|(?:shown|returned) (?:only )?once`)
	// DestroyText describes an attribute that changes what a destroy does.
	DestroyText = regexp.MustCompile(`(?i)\b(?:on|upon|when|during|before|after|instead of|rather than|prevents?|protects?|against) (?:[\w']+ ){0,5}(?:destroy|delet(?:e|ed|ing|ion)\b)`)
	// KeepingValue is a value of such an attribute that keeps the object.
	KeepingValue = regexp.MustCompile(`(?i)^(?:abandon|retain|keep|orphan|archive|prevent)$`)
	// QualifiedText describes a name that may have its scope before it.
	QualifiedText = regexp.MustCompile(`qualified|full name`)
	// Domain is a value that ends like a domain or a file, and so is no qualified name such as public.orders.
	Domain = regexp.MustCompile(`(?i)\.(?:com|org|net|io|dev|app|cloud|internal|local|example|invalid|txt|json|ya?ml|pem|[a-z]{2})\.?$`)
	// DeletedStatus is the status of an object that the API still lists after its deletion.
	DeletedStatus = regexp.MustCompile(`(?i)^(?:deleted|destroyed|terminated|removed)$`)
)

// protection is the name of a switch such as deletion_protection.
const protection = `(?:enable_)?(?:deletion|delete|termination)_protection(?:_enabled)?`

// What the name of a resource type or of an attribute suggests.
var (
	// SingletonName is a type whose one object always exists.
	SingletonName = regexp.MustCompile(`_(?:settings?|preferences|singleton)$`)
	// NamingText is a string that tells objects apart.
	NamingText = regexp.MustCompile(`(?:^|_)(?:\w*name|key|slug|path|title|login|e?mail|identifier|handle|alias|domain|fqdn|code|ref)$`)
	// NamingNumber is a number that does.
	NamingNumber = regexp.MustCompile(`(?:^|_)(?:key|number|port|vlan|vlan_id|vid|index|code|slot|uid|gid)$`)
	// ChoiceName chooses among fixed words, and so names no object.
	ChoiceName = regexp.MustCompile(`(?:^|_)(?:type|kind|mode|format|algorithm|protocol|version)s?$`)
	// PointingNumber is a number that says which other object is meant. PointingText describes one.
	PointingNumber = regexp.MustCompile(`(?:^|_)(?:[ug]?id|milestone|label|issue|project|parent|owner|assignee|author|reviewer|user|team|group|org|organization|account|repo|repository)s?(?:_number|_index)?$`)
	PointingText   = regexp.MustCompile(`(?i)\b(?:id|identifier)s?\b`)
	// AmountName is a number that counts objects.
	AmountName = regexp.MustCompile(`(?:^|_)(?:max|maximum|min|minimum|num|number_of|count|limit|total|per)(?:_|$)`)
	// CryptographicKey is a key that is no name.
	CryptographicKey = regexp.MustCompile(`(?:public|private|secret|api|access|ssh|kms|license|encryption)_key$`)
	// HarmlessName holds no credential. Providers often forget to mark a credential, so only these settings are taken to be none.
	HarmlessName = regexp.MustCompile(`(?:^|_)(?:account|region|zone|location|project|org|organization|namespace|environment|profile|` +
		`host|hostname|address|endpoint|url|server|port|scheme|database|user|username|sslmode|version|timeout|dir|directory)$`)
	// RetentionName is an argument that, if it is true, makes a destroy leave the object, or a policy that does.
	RetentionName = regexp.MustCompile(`(?i)(?:^|_)(?:skip|keep|retain|abandon|orphan|preserve|archive)(?:_|$)`)
	// UnreadableName is what an API would not return: a secret, or an instruction to the provider.
	UnreadableName = regexp.MustCompile(`(?:^|_)(?:password|passphrase|secret|token|credentials?|(?:private|api|access)_key)s?$|^(?:timeouts|triggers|keepers|force|force_destroy|force_delete|(?:skip|wait|retain|allow|ignore)_.+_(?:destroy|delete|deletion)|skip_destroy|wait_(?:for|until)_.+|.+_on_(?:create|update|destroy|delete))$|_wo_version$`)
	// TimestampName changes with every write.
	TimestampName = regexp.MustCompile(`updated|modified`)
	// TriggerName is changed to have a write-only value sent again.
	TriggerName = regexp.MustCompile(`(?:^|_)(?:version|revision|trigger)$`)
	// DestroyName changes what a destroy does.
	DestroyName = regexp.MustCompile(`destroy|delet(?:e|ion)|removal|on_remove|abandon|orphan|purge|(?:termination|drop)_protection|final_(?:snapshot|backup)|recovery_window|cascade|skip_drop|(?:^|_)(?:keep|retain|preserve)(?:$|_)`)
	// NotAboutDestroy has the words of DestroyName, and is about something else.
	NotAboutDestroy = regexp.MustCompile(`keep_?alive|branch_after_merge|^(?:can|allow|allows)_delet|^timeouts$`)
	// KeepingName keeps the object if it is true.
	KeepingName = regexp.MustCompile(`^(?:(?:skip|prevent|no|soft)_(?:destroy|delet\w+|drop\w*)|(?:archive|keep|retain|preserve|abandon|orphan|disable)_on_(?:destroy|delet\w+)|` + protection + `|keep|retain|abandon|orphan)$`)
	// ProtectingName makes a destroy fail if it is true, and PermittingName unless it is.
	ProtectingName = regexp.MustCompile(`^` + protection + `$`)
	PermittingName = regexp.MustCompile(`^(?:(?:deletion|delete|destroy)_allowed|allow_destroy)$`)
	// EffortName is a number that says how long a provider works or waits.
	EffortName = regexp.MustCompile(`bits|iterations|rounds|cost|delay|sleep|wait`)
	// PauseName is a duration that the provider might wait.
	PauseName = regexp.MustCompile(`duration|delay|sleep|wait`)
	// ScopeName holds the names of other objects.
	ScopeName = regexp.MustCompile(`^(?:schema|namespace|owner|org|organization|project|database)$`)
	// LocationName says where something is, on the disk or in the network.
	LocationName = regexp.MustCompile(`file|dir|folder|(?:^|_)(?:path|source|host|hostname|server|domain|fqdn|address|addr|endpoint|url|uri)s?$`)
	// OnDiskName is a place on the disk.
	OnDiskName = regexp.MustCompile(`file|dir|folder`)
)

// synonyms holds groups of words that many APIs take for the same.
var synonyms = [][]string{
	{"integer", "int", "int4"}, {"bigint", "int8"}, {"smallint", "int2"}, {"boolean", "bool"}, {"string", "str"},
	{"character varying", "varchar"}, {"double precision", "float8"}, {"real", "float4"}, {"numeric", "decimal"},
	{"timestamp with time zone", "timestamptz"}, {"timestamp without time zone", "timestamp"},
	{"true", "on", "yes"}, {"false", "off", "no"}, {"utf8", "utf-8"}, {"UTC", "Etc/UTC"},
	{"temporary", "temp"}, {"ascending", "asc"}, {"descending", "desc"}, {"warning", "warn"},
}

// formats holds well-formed strings, each under the words that call for it. Addresses and names
// are those reserved for documentation.
var formats = []struct {
	Words   *regexp.Regexp
	Samples []string
}{
	{word(`arns?`), []string{"arn:aws:iam::123456789012:role/example", "arn:aws:kms:us-east-1:123456789012:key/12345678-1234-4234-8234-123456789012", "arn:aws:s3:::example"}},
	{word(`account ids?|owner ids?|catalog id`), []string{"123456789012"}},
	{word(`json|(^|assume role |resource |access )policy$|document$`), []string{`{"a":"b","c":[1,2]}`, `{"Version":"2012-10-17","Statement":[]}`, `[]`}},
	{word(`ipv6 cidr|cidr ipv6`), []string{"2001:db8::/56", "2001:db8::/64"}},
	{word(`cidrs?|netmask|ip ranges?`), []string{"192.0.2.0/24", "10.0.0.0/16", "2001:db8::/56", "169.254.10.0/30"}},
	{word(`multicast`), []string{"233.252.0.1"}},
	{word(`ipv6`), []string{"2001:db8::1"}},
	{word(`ips?|ipv4|ip address`), []string{"192.0.2.1", "192.0.2.2"}},
	{word(`mac address|mac`), []string{"00:00:5e:00:53:01"}},
	{word(`s3 ur[il]|s3 path`), []string{"s3://example/example"}},
	{word(`urls?|uris?|https?|issuer`), []string{"https://example.com/example", "http://example.com", "s3://example/example"}},
	{word(`e ?mails?`), []string{"user@example.com"}},
	{word(`uuid|guid`), []string{"12345678-1234-4234-8234-123456789012"}},
	{word(`rfc ?3339|timestamp|iso ?8601|date|parsing time|(start|end|expiration) time`), []string{"2030-01-02T03:04:05Z", "2030-01-02", "03:00"}},
	{word(`hh ?:? ?mm|hh24|window`), []string{"03:00", "03:00-04:00", "sun:03:00-sun:04:00"}},
	{word(`durations?|timeouts?|ttl|interval|period|^(create|read|update|delete)$`), []string{"60s", "1h", "PT1H", "P1D", "60"}},
	{word(`cron|schedule`), []string{"0 3 * * *", "cron(0 3 * * ? *)", "rate(1 day)"}},
	{word(`base ?64`), []string{"ZXhhbXBsZQ=="}},
	{word(`regions?`), []string{"us-east-1", "us-west-2"}},
	{word(`time ?zone`), []string{"UTC"}},
	{word(`domain|hostname|fqdn|dns`), []string{"example.com"}},
	{word(`semver|semantic version|version`), []string{"1.0.0", "1"}},
	{word(`permissions?|octal|file mode`), []string{"0644"}},
	{word(`hex|hexadecimal|sha ?256`), []string{strings.Repeat("ab", 32), "abcdef"}},
	{word(`yaml`), []string{"a: b"}},
	{word(`phone`), []string{"+12025550100"}},
	{word(`absolute|slash`), []string{"/example", "/example/"}},
	{word(`integer|int|number|numeric|float|quantity|quantities|digits|ports?`), []string{"1", "100"}},
	{word(`boolean|bool`), []string{"true", "false"}},
	{word(`upper ?case`), []string{"EXAMPLE"}},
}

func word(pattern string) *regexp.Regexp { return regexp.MustCompile(`\b(?:` + pattern + `)\b`) }
