package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/espai/espai/extension/install"
	"github.com/espai/espai/registry/settings"
)

func installOptions() *install.Options {
	prefix := os.Getenv("ESPAI_PREFIX")
	if prefix == "" {
		// An installed host means its own install. With no home folder, the install package says so.
		if dir, err := settings.Dir(); err == nil {
			prefix = dir
		}
	}
	return &install.Options{Prefix: prefix}
}

// storeID reads the setting. A mistake must not keep the user from installing, or doctor from naming it.
func storeID(prefix string) string {
	section, err := (&settings.File{Dir: prefix, Environ: os.Environ()}).Load().Extension()
	if err != nil {
		fmt.Fprintln(os.Stderr, "espai-host: [extension] is left out:", err)
	}
	return section.StoreID
}

func installCommand() *cobra.Command {
	options := installOptions()
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Install the host and the extension for this user's browsers",
		Long:  "Copies this program and the extension to ~/espai, or to ESPAI_PREFIX, and registers the host with each browser that this user has run.",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			options.StoreID = storeID(options.Prefix)
			return printed(install.Install(options))
		},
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

func doctorCommand() *cobra.Command {
	options := installOptions()
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Find out why the installed host does not answer, and how to fix it",
		Long:  "Checks each link from the browser's manifest to /health, and names the fix for the first broken one. The exit status is 0 only if all hold.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			options.StoreID = storeID(options.Prefix)
			diagnosis, err := install.Doctor(cmd.Context(), options)
			if err = printed(diagnosis, err); err == nil && !diagnosis.OK() {
				return errors.New("a link is broken; run doctor again after the fix")
			}
			return err
		},
	}
	cmd.Flags().StringArrayVar(&options.UserDataDirs, "user-data-dir", nil, "also check the browser that runs on this `folder`; those given to install are remembered")
	return cmd
}

func printed[T fmt.Stringer](outcome T, err error) error {
	if err == nil {
		fmt.Println(outcome)
	}
	return err
}
