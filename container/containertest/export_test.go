package containertest

// EnumValues returns the values of "Message.field", if that is an enum.
func EnumValues(field string) []string { return traitsOf[field].values }
