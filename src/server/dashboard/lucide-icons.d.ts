declare module 'lucide-icons/*' {
  const icon: import('lucide-preact').LucideIcon
  export default icon
}
