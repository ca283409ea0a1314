from meshbot.cli.process import exit_on_interrupt


def main() -> None:
    """Takes over Ctrl-C before anything slow is imported."""
    exit_on_interrupt()
    from meshbot.cli.main import main as run

    run()


if __name__ == "__main__":
    main()
