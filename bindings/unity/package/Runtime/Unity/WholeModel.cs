using System;
using System.Collections.Generic;
using System.Linq;
using Meshblade.Core;
using UnityEngine;

namespace Meshblade
{
    /// <summary>All that is drawn below a root, as one mesh with one skeleton.</summary>
    internal sealed class WholeModel
    {
        /// <summary>In the order of the model's parts.</summary>
        public readonly List<Tracked> Parts = new List<Tracked>();
        /// <summary>What moves each joint. The last is the root.</summary>
        public Transform[] Bones = Array.Empty<Transform>();
        /// <summary>It has a skin, blend shapes or an animation.</summary>
        public bool IsLiving;

        private readonly Transform root;
        private readonly List<Renderer> renderers = new List<Renderer>();
        private readonly List<Tracked> drawn = new List<Tracked>();
        /// <summary>Each part as it was when the model was built.</summary>
        private readonly List<(MeshSource Source, Transform[] Bones, Matrix4x4 InRoot)> built = new List<(MeshSource, Transform[], Matrix4x4)>();
        private readonly List<(SkinnedMeshRenderer Renderer, int Shape)> blendShapes = new List<(SkinnedMeshRenderer, int)>();
        private bool partsMove;

        public WholeModel(Transform root) => this.root = root;

        public uint Layers
        {
            get
            {
                var layers = 0u;
                foreach (var part in Parts) layers |= 1u << part.Renderer.gameObject.layer;
                return layers;
            }
        }

        public bool IsSeen(Sight sight) => Parts.Exists(part => sight.Sees(part.Renderer));

        public float BlendShapeWeight(int index) => blendShapes[index].Renderer != null ? blendShapes[index].Renderer.GetBlendShapeWeight(blendShapes[index].Shape) : 0;

        /// <summary>Looks at what is drawn now, and says whether the model has to be built again.</summary>
        public bool Gather(Registry registry, Tracked whole)
        {
            root.GetComponentsInChildren(true, renderers);
            drawn.Clear();
            foreach (var renderer in renderers)
            {
                // A Sliceable further down is an object of its own.
                if (!Sight.DrawsAMesh(renderer) || renderer.GetComponentInParent<Sliceable>(true) != whole.Sliceable) continue;
                var part = registry.TrackPart(renderer, whole);
                if (part.Source != null && part.IsDrawn) drawn.Add(part);
            }
            var isChanged = drawn.Count != built.Count;
            for (var k = 0; k < drawn.Count && !isChanged; k++) isChanged = drawn[k] != Parts[k] || HasChanged(k);
            if (!isChanged) return false;
            Parts.Clear();
            Parts.AddRange(drawn);
            built.Clear();
            built.AddRange(Parts.Select(part => (part.Source, IsSkinned(part) ? part.Bones : null, InRoot(part.Frame))));
            return true;
        }

        /// <summary>Makes the next <see cref="Gather"/> find a change.</summary>
        public void Forget() => built.Clear();

        /// <summary>The model's space is the root's, times <paramref name="unit"/>.</summary>
        public MeshSource Build(float unit)
        {
            var isAnimated = root.GetComponentInChildren<Animator>() != null || root.GetComponentInChildren<Animation>() != null;
            var (rig, nodes, toModel) = (new Rig(), new List<Transform>(), Matrix4x4.Scale(Vector3.one * unit));
            int Node(Transform transform)
            {
                if (nodes.IndexOf(transform) is var known && known >= 0) return known;
                var isBelowRoot = transform != root && transform.IsChildOf(root);
                var parent = isBelowRoot ? Node(transform.parent) : -1;
                nodes.Add(transform);
                return rig.AddNode(parent, (isBelowRoot ? InParent(transform) : toModel * InRoot(transform)).ToCore(), transform != root && (isAnimated || partsMove));
            }
            RigJoint Bind(Tracked part, int k) => k < part.Bones.Length && part.Bones[k] != null
                ? new RigJoint(Node(part.Bones[k]), part.Source.BindPoses[k].ToCore())
                : new RigJoint(Node(part.Frame), System.Numerics.Matrix4x4.Identity);

            blendShapes.Clear();
            foreach (var part in Parts)
            {
                if (IsSkinned(part)) rig.AddSkinnedPart(part.Source.Native, Enumerable.Range(0, part.Source.BindPoses.Length).Select(k => Bind(part, k)).ToArray());
                else rig.AddPart(part.Source.Native, Node(part.Frame));
                for (var shape = 0; shape < part.Source.BlendShapes.Length; shape++) blendShapes.Add((part.Skinned, shape));
            }
            var model = rig.Build(out var joints);
            IsLiving = isAnimated || Parts.Exists(part => part.IsPosed);
            Bones = joints.Select(joint => nodes[joint.Node]).Append(root).ToArray();
            var bindPoses = joints.Length == 0 ? Array.Empty<Matrix4x4>() : joints.Select(joint => joint.InverseBind.ToUnity()).Append(toModel.inverse).ToArray();
            return new MeshSource(model, Parts.ConvertAll(part => part.Source), bindPoses);
        }

        /// <summary>Hides the parts, and gives the renderer that draws what is left of them.</summary>
        public SkinnedMeshRenderer ReplaceWithBody(Matrix4x4 local)
        {
            var body = new GameObject(root.name) { layer = Parts[0].Renderer.gameObject.layer }.AddComponent<SkinnedMeshRenderer>();
            body.transform.SetParent(root, false);
            body.transform.localScale = new Vector3(local.m00, local.m11, local.m22);
            (body.bones, body.updateWhenOffscreen) = (Bones, true);
            // Both, since a clip may switch the first on again, and a copy loses the second.
            foreach (var part in Parts) (part.Renderer.enabled, part.Renderer.forceRenderingOff) = (false, true);
            // An Animator that culls by the hidden renderers would stop.
            foreach (var animator in root.GetComponentsInChildren<Animator>(true)) animator.cullingMode = AnimatorCullingMode.AlwaysAnimate;
            return body;
        }

        private static bool IsSkinned(Tracked part) => part.Skinned != null && part.Source.BindPoses.Length > 0;

        private static Matrix4x4 InParent(Transform transform) => Matrix4x4.TRS(transform.localPosition, transform.localRotation, transform.localScale);

        /// <summary>Below the root it comes from local values alone, so that it is exactly the same wherever the root goes.</summary>
        private Matrix4x4 InRoot(Transform transform) =>
            transform == root ? Matrix4x4.identity : transform.IsChildOf(root) ? InRoot(transform.parent) * InParent(transform) : root.worldToLocalMatrix * transform.localToWorldMatrix;

        private bool HasChanged(int k)
        {
            var (part, (source, bones, inRoot)) = (Parts[k], built[k]);
            if (part.Source != source) return true;
            if (IsSkinned(part))
            {
                built[k] = (source, part.Bones, inRoot);
                return part.Bones != bones && !part.Bones.SequenceEqual(bones);
            }
            // A prop is rigid until one of its parts is seen to move.
            return !partsMove && (partsMove = !InRoot(part.Frame).Equals(inRoot));
        }
    }
}
