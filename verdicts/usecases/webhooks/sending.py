def send_due() -> bool:
    return False
