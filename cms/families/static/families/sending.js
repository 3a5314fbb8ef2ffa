// The page is drawn again while a worker is still sending.
setTimeout(() => location.reload(), 3000);
