package cli

type exportCommand struct{}
