package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/espai/espai/extension/install"
)

func installOptions() *install.Options {
	return &install.Options{Prefix: os.Getenv("ESPAI_PREFIX")}
}

func installCommand() *cobra.Command {
	options := installOptions()
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Install the host and the extension for this user's browsers",
		Long:  "Copies this program and the extension to ~/espai, or to ESPAI_PREFIX, and registers the host with each browser that this user has run.",
		Args:  cobra.NoArgs,
		RunE:  func(*cobra.Command, []string) error { return printed(install.Install(options)) },
	}
	cmd.Flags().StringArrayVar(&options.UserDataDirs, "user-data-dir", nil, "also register with the browser that runs on this `folder`")
	return cmd
}

func uninstallCommand() *cobra.Command {
	options := installOptions()
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Remove what install wrote",
		Args:  cobra.NoArgs,
		RunE:  func(*cobra.Command, []string) error { return printed(install.Uninstall(options)) },
	}
	cmd.Flags().StringArrayVar(&options.UserDataDirs, "user-data-dir", nil, "also unregister from this `folder`; those given to install are remembered")
	return cmd
}

func printed[T fmt.Stringer](outcome T, err error) error {
	if err == nil {
		fmt.Println(outcome)
	}
	return err
}
